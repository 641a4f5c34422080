"""Raw documents to a clean corpus. Nothing here needs torch."""
