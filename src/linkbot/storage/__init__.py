"""Files that users keep: models, demonstrations, corpora and profiles."""
