"""The first thesis's three BiGRUs, on Word2Vec."""
