"""The full fault run: 50 people make 20,000 submits while every part is killed four times."""

from tests.faults.storm import main

if __name__ == "__main__":
    main()
