"""Events are the record. Their tags and fields are the file format."""
