"""The deep hunt's compiled part: it runs soups and lists candidates. Start with `branching`."""
