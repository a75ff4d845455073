"""Finding names: a CRF, a second one inside organisations, the user's dictionary and the rest of the document."""
