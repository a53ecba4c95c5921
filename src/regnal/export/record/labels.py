"""The labels of ties. A relation or a pact between factions is labelled with its own word."""

GOAL, LEADER, REIGN = "goal", "leader", "reign"
ALLIED, HOSTILE, PEACE, TRUCE = "allied", "hostile", "peace", "truce"
ATTACKER, DEFENDER = "attacker", "defender"
HOLDER, NEIGHBOUR = "holder", "neighbour"
NOTE, FACTION, OFFICE, FATE, CAPTIVE, BOND = "note", "faction", "office", "fate", "captive", "bond"
HERO, AT, NUMBER = "hero", "at", "number"
NEARLY_FULL = "nearly full"

# A tie's heading on its subject's page, and on the other subject's.
HEADINGS = {
    LEADER: ("Led by", ""),
    HOLDER: ("Held by", "Holds"),
    NEIGHBOUR: ("Next to", ""),
    ATTACKER: ("Attacking", "Attacking in"),
    DEFENDER: ("Defending", "Defending in"),
    FACTION: ("Faction", "Members"),
    AT: ("Last seen at", "Here"),
    CAPTIVE: ("Captive of", "Captives"),
    PEACE: ("At peace with", ""),
    TRUCE: ("In a truce with", ""),
    "tribute": ("Pays tribute to", "Takes tribute from"),
    ALLIED: ("Allied with", ""),
    "friendly": ("Friendly with", ""),
    "wary": ("Wary of", ""),
    HOSTILE: ("Hostile to", ""),
}
