"""How Regnal plays a faction."""
