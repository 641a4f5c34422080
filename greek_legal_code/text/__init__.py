"""Reading documents, and what is particular to the text of Greek laws."""
