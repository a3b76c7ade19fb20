"""Objects learned by showing: finding, following and naming them, and the features that tell them apart."""
