"""What the apps share to store things: write turns, locks, quick queries and stored files."""
