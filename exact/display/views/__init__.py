"""One function for each kind of result: what its report holds, in any format."""
