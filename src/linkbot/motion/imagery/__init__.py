"""Mental imagery, after Di Nuovo et al. 2017: motions never shown, and a goal held in mind."""
