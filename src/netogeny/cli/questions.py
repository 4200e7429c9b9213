"""The commands, grouped by the question that they answer, each with its Python functions.

`--help` and the manual's references are both laid out from this table.
"""

QUESTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "What kind of network is this, and what made it?": {
        "analyze": ("analyze",),
        "explain": ("explain",),
        "classify": ("classify",),
        "identify": ("identify",),
        "survey": ("survey",),
    },
    "What does it measure, and which nodes matter?": {
        "measure": ("measure",),
        "nodes": ("node_table", "key_nodes"),
        "weights": ("weight_structure",),
        "direction": ("direction_structure",),
        "tail": ("analyze_tail",),
    },
    "Is that more than chance?": {
        "compare": ("compare", "small_world"),
        "differ": ("compare_networks", "compare_models"),
        "communities": ("community_structure",),
        "infer_blocks": ("infer_blocks",),
        "homophily": ("homophily",),
        "motifs": ("motif_profile",),
        "rich_club": ("rich_club",),
        "nestedness": ("nestedness",),
        "balance": ("balance",),
    },
    "How did it grow?": {
        "attachment": ("attachment_kernel",),
        "forecast": ("forecast",),
        "evolve": ("evolve",),
        "age": ("degree_by_age",),
    },
    "What happens on it, and what is missing?": {
        "percolate": ("percolate",),
        "navigate": ("navigate",),
        "links": ("predict_links",),
        "disambiguate": ("disambiguate",),
    },
    "What do models make?": {
        "models": ("register_model",),
        "generate": ("parse_model",),
        "theory": ("Model",),
        "transition": ("phase_transition",),
        "study": ("run_study", "plan_study"),
    },
    "How do I prepare my data?": {
        "inspect": ("inspect",),
        "atlas": ("build_atlas",),
        "convert": ("read", "write"),
        "project": ("project",),
        "backbone": ("backbone",),
        "rewire": ("rewire",),
    },
    "Setting up": {"compile": ()},
}
