"""Audio, recognisers and voices."""
