"""Which pictures show the same scene: embeddings, a shortlist, SIFT, verification and connections."""
