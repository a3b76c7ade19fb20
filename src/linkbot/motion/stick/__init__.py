"""The network that turns a stick's movements into the arms' (Torii et al. 2016)."""
