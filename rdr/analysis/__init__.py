"""Know a corpus before trusting a score on it: `profile` measures how hard it is, `audit` how well it is labelled."""
