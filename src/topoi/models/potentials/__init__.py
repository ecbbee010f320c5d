"""Networks that score the groundings of rules, over one space of texts and entities."""
