"""The grammar of phrases and named roles: `Bringing Theme="a chair" Source="from the studio"`."""
