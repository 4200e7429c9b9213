"""Choices of a target, read off a timed edge list by recounting everything at every edge."""


def choices(links, times, directed):
    """For each (chooser, target) whose target was there before that time, give the target and a
    mapping from every candidate to its (degree, shared neighbours, link to the chooser)."""
    found = []
    for e, (u, v) in enumerate(links):
        past = [link for link, time in zip(links, times, strict=True) if time < times[e]]
        present = {end for link in past for end in link}
        if v not in present:
            continue

        def near(w, so_far=links[:e]):
            return {a if b == w else b for a, b in so_far if w in (a, b)}

        barred = {b for a, b in links[:e] if a == u} if directed else near(u)
        state = {
            w: (
                sum(b == w or (a == w and not directed) for a, b in past),
                len(near(u) & near(w)),
                (w, u) in links[:e],
            )
            for w in present - barred - {u}
        }
        found.append((v, state))
    return found
