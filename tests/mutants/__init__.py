"""Do the tests bite? Small changes are made to the source in turn, to see which no test notices."""
