"""Users' tables: reading files, understanding their cells, and writing CSV."""
