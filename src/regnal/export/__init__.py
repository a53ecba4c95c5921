"""Posts, the site and the JSON."""
