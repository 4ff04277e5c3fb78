"""SRC-GAT, as its paper prints it and as Scenemark improves on it."""
