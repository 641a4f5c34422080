"""GreekLegalBERT: the corpus, its vocabulary, and masked-language pretraining."""
