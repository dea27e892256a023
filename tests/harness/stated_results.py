"""Each result of the reference run that the manual states, in the manual's words and from its own cell.

A function yields the passages of one section, with every figure as a `Result`. It asserts what a passage
says without a figure. Figures that are no results of the reference are in `other_figures.yaml`.
"""

import re
from functools import cache

import pandas as pd

from benchmarks.analysis.frame import Frame
from benchmarks.records import formats, locations
from benchmarks.tables.sentences import listed
from tests.harness.figures import Result
from tests.harness.reference import drawn

PASSAGES = {}  # By page and heading.
METRICS, F1S = ["maF1", "miF1", "P@1", "P@5", "P@10"], "Mean of the F1s"
MEDIAMILL, PUBMED = (f"{name} (stand-in)" for name in ("mediamill-part", "pubmed"))
FOR_MEDIAMILL = "mediamill-part (stand-in for mediamill)"
FOR_SSFL = ["phishing-urls", "url-reputation-sample", "dorothea", "rcv1-binary", "yahoo-arts-binary"]
WITHOUT_DEVELOPED = "Without the datasets on which the marked methods were developed"


def under(page, heading):
    return lambda passages: PASSAGES.setdefault((page, heading), passages)


@cache
def table(stem):
    return pd.read_csv(drawn() / "tables" / f"{stem}.csv")


def rows(stem, **where):
    found = table(stem)
    for column, value in where.items():
        found = found[found[column] == value]
    assert len(found), f"{stem} has no row with {where}"
    return found


def row(stem, **where):
    [(_, found)] = rows(stem, **where).iterrows()
    return found


@cache
def datasets():
    return formats.read_index(locations.reference())["datasets"]


@cache
def frame():
    return Frame.load(locations.reference())


def qualities():
    """By dataset and method, on the datasets that have every method."""
    scored = table("leaderboard-datasets").dropna(subset="Quality")
    return scored.pivot(index="Block", columns="Method", values="Quality").dropna()


def claim(key):
    return row("claims", key=key)


def findings(key):
    found = table("verdicts")
    return found[found.Block.str.startswith(f"{claim(key).claim}:")]


def finding(key, dataset="delicious", test=None):
    """By default the dataset's headline, which is its first row."""
    own = findings(key).query("Dataset == @dataset")
    return (own[own.Test == test] if test else own).iloc[0]


def nearly_all(stand_in, kernel=None):
    return finding("nearly-all", f"{stand_in} (stand-in)", kernel)


def others():
    """The name of the mean over the datasets that the paper does not use, and their number."""
    [name] = {name for name in findings("mlp").Dataset if name.endswith(" other datasets")}
    return name, Result(name.split()[0])


def is_clear(found):
    return found.Interval.count("+") != 1


def effect(found, *, bold=False):
    stars = "**" if bold and is_clear(found) else ""
    return f"{stars}{Result(found.Effect):+.2f} ({Result(found.Interval.lstrip(chr(39)))}){stars}"


def verdict(key):
    return f"| {claim(key).claim} | {Result(f'**{claim(key).verdict}**')} |"


def lines(header, cells):
    """A Markdown table. The header belongs to the passage, so no figure can change its column."""
    return "\n".join([header, *(f"| {' | '.join(line)} |" for line in cells)])


def copied(stem, block, header, names=None):
    """Rows of one of the reference's tables, as it prints them. By default all."""
    text = (drawn() / "tables" / f"{stem}.md").read_text(encoding="utf-8")
    [own] = [part for part in text.split("\n### ") if part.startswith(block)]
    titles, _, *body = (
        [cell.strip() for cell in line.split("|")] for line in re.findall(r"(?m)^\|(.+)\|$", own)
    )
    shown = {name: [f"{Result(cell)}" for cell in cells] for name, *cells in body}
    cells = ([f"{Result(name)}", *shown[name]] for name in names or shown)
    return lines(f"| {' | '.join(titles)} |\n{header}", cells)


def board(block="All datasets"):
    """Its rows of methods."""
    found = rows("leaderboard", Block=block).dropna(subset="Time")
    return found.set_index("Method")[["Rank", "Quality", "Time"]].astype(float)


def ranked(method):
    return row("table4-ranking", Block="delicious", Method=method)[METRICS[2:]].astype(float)


def is_within_half_a_point(stem):
    means = table(stem)[METRICS]
    return (means - means.iloc[0]).abs().max().max() < 0.5


def authors(method):
    return row("table4-authors", Block="delicious", Method=method)[METRICS].astype(float)


def new_rows():
    return rows("new-rows", Block="delicious").set_index("Test rows").loc["Those that repeat no training row"]


@under("README.md", "What we found")
def _():
    name, count = others()
    mean, macro = finding("mlp-authors"), finding("mlp-authors", test="maF1")
    assert mean["Ruled out"] == "yes" and macro.Verdict == "supported"
    yield f"""its lead is {effect(mean)} points, as a mean of the five metrics below, where the paper has
        {Result(mean.Paper):+.2f}"""
    assert not is_clear(mean)
    yield "so the two networks may be level"
    yield f"In macro-F1, ADIOS clearly leads, by {effect(macro)}"
    names = ["mlp-authors", "mlp (paper)", "adios-rnd-authors", "adios-rnd (paper)"]
    names += ["adios-authors", "adios-mbc (paper)"]
    yield copied("table4-authors", "delicious", "|---|--:|--:|--:|--:|--:|", names)
    assert mean.Fits == 5
    yield "Ours are means ± standard deviations over five seeds"
    assert finding("mlp").Verdict == finding("mlp", name).Verdict == "negligible"
    yield f"we find no lead**, on Delicious or on average over {count} other datasets"
    assert finding("mlp-paper", name).Verdict == finding("mlp", MEDIAMILL).Verdict == "supported"
    yield "ADIOS then does lead on that part of MediaMill"
    assert finding("mlp-authors", MEDIAMILL).Verdict == "contradicted"
    yield "On a part of MediaMill, under the same code, ADIOS trails the MLP"
    assert finding("mlp-paper", test="maF1").Verdict == "supported"
    yield f"ADIOS leads the MLP on the {count}, and in macro-F1 on Delicious"
    split = row("table4-thresholds", Block="maF1, under the paper's thresholds", Dataset="delicious")
    assert split.Size > split.Lead / 2
    yield "The network of its own size gains most of that macro-F1 too"
    means = findings("matched").query("Test.str.startswith('Mean')")
    assert set(means[~means.Interval.str.startswith("−")].Dataset) == {"slashdot (other)"}
    yield "It is clearly ahead of a plain network of its own size on only one dataset, `slashdot`"
    below = authors("br")["P@1"] - authors("br (paper)")["P@1"]
    yield f"is over {Result(below // 10 * 10):.0f} points of P@1 below ours"
    assert (claim("nearly-all").verdict, claim("nearly-all").datasets) == ("undecided", ", ".join(FOR_SSFL))
    yield "**Whether the poster's 100 features keep the accuracy is open.**"
    yield "our five stand-ins differ"


@under("README.md", "Limits")
def _():
    # An old fit, or a dataset that lacks a method, would be a limit to state.
    assert not {fit.record["made_by"] for fit in frame().main} & {formats.FIRST_RELEASE, "0.2.0"}
    assert set(table("leaderboard-datasets").dropna(subset="Quality").Block) == set(qualities().index)
    found = datasets()["delicious"]
    share = found["audit"]["test_rows_in_train"] / found["split"]["test"]
    yield f"""In Delicious, {Result(share):.0%} of the first fold's test rows have the features of a
        training row"""
    assert new_rows().Mean < new_rows()["Mean ±"]
    yield "We find no lead [without them] either"


@under("docs/authors.md", "The authors' protocol")
def _():
    assert set(table("table4-authors").dropna(subset="maF1").Block) == {"delicious", FOR_MEDIAMILL}
    yield "which has Delicious and `mediamill-part`, our stand-in for MediaMill"


@under("docs/authors.md", "What it gives")
def _():
    assert (authors("mlp-authors") - authors("mlp (paper)")).abs().max() < 1
    below = authors("adios-mbc (paper)") - authors("adios-authors")
    yield f"""our MLP is within a point of every printed score, and our ADIOS is {Result(below.min()):.1f} to
        {Result(below.max()):.1f} points below each"""
    lead = finding("mlp-authors")
    gain = row("table4-authors-search", Block="delicious", Method="adios-authors").Eightfold
    assert lead["Ruled out"] == "yes"
    yield "The paper's lead lies outside [our interval]"
    yield f"gains ADIOS {Result(gain):.2f} points"
    assert 0.4 < gain / (lead.Paper - lead.Effect) < 0.6
    yield "no more than about half of the gap"
    walk = rows("table4-walk", Block="delicious").set_index("Protocol")
    kept, ours = walk.Mean["The authors'":"And our stopping"], walk.loc["And our networks and search"]
    rise = (ours[["ADIOS", "MLP"]] - walk.loc["And our stopping", ["ADIOS", "MLP"]]).astype(float)
    assert rise.MLP > rise.ADIOS > 0
    low, high = kept.min() // 0.1 / 10, (kept.max() // 0.1 + 1) / 10
    yield f"""stays between {Result(low):.1f} and {Result(high):.1f} points through our thresholds, label
        order and stopping, and falls to {Result(ours.Mean):+.2f} with our networks and search, which raise
        the MLP more than ADIOS"""
    yield f"""it is {Result(walk.Mean["The authors', under Keras 0.3.1"]):+.2f}. Each of these is uncertain
        by about {Result(walk["Mean ±"].iloc[:-1].mean()):.1f}"""
    assert finding("mlp-authors", MEDIAMILL).Verdict == "contradicted"
    assert finding("mlp", MEDIAMILL).Verdict == "supported"
    yield f"""ADIOS trails the MLP: its lead is {effect(finding("mlp-authors", MEDIAMILL))}, where
        [our contest] finds it ahead"""
    random = row("table4-authors-leads", Block=FOR_MEDIAMILL, Over="adios-rnd-authors")
    assert random.Mean > random["Mean ±"]
    yield f"a random one there, by {Result(random.Mean):.2f} ± {Result(random['Mean ±']):.2f} points"
    fits = frame().fits("table4-authors").where(dataset="mediamill-part")
    [epochs] = {entry.facts["epochs"] for entry in fits if entry.method.endswith("-authors")}
    yield f"All three networks ran to the authors' limit of {Result(epochs)} epochs"


@under("docs/authors.md", "The label order and Table 3")
def _():
    orders = rows("orders", Block="delicious").set_index("Order")
    shared, commonest = orders["Shared with theirs, %"] / 100, orders["Of the 50 commonest"]
    ours, nearest = "gain=marginal, k=5, neighbours=correlated", "gain=marginal, k=2, neighbours=implying"
    assert commonest[ours] == 0 and shared.drop("The authors'").idxmax() == nearest
    yield f"our G1 shares {Result(shared[ours]):.1%} of theirs, but has none of the"
    yield f"""where theirs has {Result(commonest["The authors'"])}"""
    change = row("orders-leads", Block="delicious", Lead="Their order, over ours")
    yield f"changes ADIOS's lead by {Result(change.Mean):+.2f} ± {Result(change['Mean ±']):.2f} points"
    yield f"and shares {Result(shared[nearest]):.1%}"
    scores = rows("table3", Block="delicious").set_index("Predicted from")[["maF1 on G2", "P@5 on G2"]]
    reverse, printed = (
        [f"{Result(float(score)):.2f}" for score in scores.loc[name]]
        for name in ("G2, to predict G1", "G1 (paper)")
    )
    yield f"""a macro-F1 of {reverse[0]} and a P@5 of {reverse[1]}, where the paper prints {printed[0]} and
        {printed[1]}"""


@under("docs/findings.md", "The paper's claims")
def _():
    yield f"{verdict('best')} Its smallest lead is {effect(finding('best'))} |"
    for key in "mlp", "mlp-paper":
        yield f"{verdict(key)} {effect(finding(key))}. In the two F1s, {effect(finding(key, test=F1S))} |"
    for key in "matched", "mlp-g2", "little-data":
        yield f"{verdict(key)} {effect(finding(key))} |"
    recut = finding("partition", test="Under the paper's thresholds")
    yield f"""{verdict("partition")} {effect(finding("partition"))}. Under the paper's thresholds,
        {effect(recut)}, where it prints {Result(recut.Paper):+.2f} |"""
    yield f"{verdict('g1')} {effect(finding('g1', test='maF1'))}, in macro-F1"
    stable = claim("stable")
    assert stable.datasets == "delicious, nus-wide"
    yield f"""{verdict("stable")} 30% of the rows recover {Result(stable.effect / 100):.0%} of G1, as a
        mean with NUS-WIDE |"""
    macro = finding("mlp-paper", test="maF1")
    low, high = map(float, macro.Interval.lstrip("'").split(" to "))
    assert low < macro.Paper < high
    yield f"in macro-F1 by {effect(macro)}, which agrees with the printed {Result(macro.Paper):+.2f}"
    by_rule = rows("ablation-thresholds", Block="delicious: maF1").set_index("Method")
    adios, matched, mlp = (
        by_rule.loc[name, ["adaptive", "fixed", "tuned", "frequency"]].astype(float)
        for name in ("adios-mbc", "mlp-matched", "mlp")
    )
    assert (matched - mlp > (adios - matched).clip(lower=1)).drop("frequency").all()
    yield "It is also ahead under [two simpler rules]"
    yield f"lead an MLP of equal size by more than {Result((adios - matched).max()):.2f} in macro-F1"
    rise = by_rule.frequency - by_rule.adaptive
    assert finding("mlp", test="maF1").Verdict == "negligible" and rise["mlp"] > rise["adios-mbc"] > 0
    yield "only our own thresholds close the gap, because the MLP gains more from them"
    new = new_rows()
    yield f"""On the {Result(new["Share, %"] / 100):.0%} of the test rows that [repeat no training row],
        ADIOS's mean lead over the MLP is {Result(new.Mean):+.2f} ± {Result(new["Mean ±"]):.2f}"""


@under("docs/findings.md", "Other datasets")
def _():
    name, count = others()
    yield f"a mean over {count} other datasets"
    leads = [
        ("Over an MLP", "mlp", None),
        ("The same, in the F1s", "mlp", F1S),
        ("Under the paper's thresholds", "mlp-paper", None),
        ("Over an MLP of equal size", "matched", None),
    ]
    cells = (
        [title, *(effect(finding(key, data, test), bold=True) for data in (name, MEDIAMILL, PUBMED))]
        for title, key, test in leads
    )
    yield lines(f"| ADIOS's lead | {count} others | `mediamill-part` | `pubmed` | |---|---|---|---|", cells)
    plain, matched = (effect(finding(key, MEDIAMILL), bold=True) for key in ("mlp-g2", "matched-g2"))
    yield f"""On G2's labels of `mediamill-part`, ADIOS leads an MLP by {plain} in macro-F1. Against
        one of its own size, that is {matched}"""
    yield f"""With little training data, its lead over the MLP in macro-F1 shrinks there, where the paper has
        it grow. The change is {effect(finding("little-data", MEDIAMILL), bold=True)}"""
    from_g1, stable = finding("g1", MEDIAMILL), finding("stable", PUBMED)
    assert from_g1.Verdict == stable.Verdict == "contradicted"
    yield f"G1 predicts G2 worse than the features do, and the effect is {effect(from_g1, bold=True)}"
    yield f"the same share of the rows recovers only {Result(stable.Effect / 100):.0%} of G1"
    quality, ranks = qualities(), board().Rank.sort_values()
    n_families = Result(row("leaderboard", Block="All datasets", Method="Datasets").Rank)
    yield f"""ranks {Result(len(ranks))} methods on {Result(len(quality))} datasets. Related datasets count
        once, which leaves {n_families:.0f} groups"""
    places = quality.rank(axis=1, ascending=False)["adios-plus"]
    assert places.max() == 2 and set(quality.idxmax(axis=1)) == {"adios-plus", "random-forest", "mlp-matched"}
    margins = (quality["adios-plus"] - quality.drop(columns="adios-plus").max(axis=1))[places == 1]
    yield f"""[`adios-plus`] is first on {Result(len(margins))} of the datasets, though by under half a point
        on {Result((margins < 0.5).sum())} of those. On the rest it is second, to the random forest or to the
        MLP of ADIOS's size"""
    assert list(ranks.index[:5]) == ["adios-plus", "tabm", "mlp-matched", "mlp", "adios-mbc"]
    assert board().Time.idxmax() == "tabm"
    yield "Of the single methods, TabM has the best mean rank, and is the slowest"
    yield "The two plain MLPs follow, and then ADIOS"
    apart = row("leaderboard", Block="All datasets", Method="Critical difference").Rank
    assert ranks["adios-mbc"] - ranks["adios-plus"] < apart
    yield f"cannot separate mean ranks less than {Result(apart):.1f} apart, and these five are that close"
    assert (quality["adios-plus"] > quality[["tabm", "adios-mbc"]].max(axis=1)).all()
    yield "`adios-plus` is ahead of both TabM and ADIOS on all of them"


@under("docs/findings.md", "The poster")
def _():
    nearly, variance = claim("nearly-all"), claim("variance")
    yield f"is {Result(f'**{nearly.verdict}**')}, where we allow a loss of {Result(-nearly.bar)}"
    for kernel in "stumps", "grids":
        words = [nearly_all(name, kernel).Verdict for name in FOR_SSFL]
        assert words == ["contradicted", "supported", "undecided", "contradicted", "undecided"]
    yield "RankBoost's features keep nearly all of the AUC on a sample of URL Reputation, as on the poster"
    yield "They clearly lose more on two others"
    words = [nearly_all(name, "neural-20-20").Verdict for name in FOR_SSFL]
    assert (words.count("supported"), words.count("contradicted")) == (1, 1)
    yield "The neural kernel clearly keeps it on one, and clearly does not on another"
    ratios = [finding("variance", f"{name} (stand-in)").Effect for name in variance.datasets.split(", ")]
    assert len(ratios) == 3
    yield f"""is {Result(f"**{variance.verdict}**")}. On the three with enough rows, the AUC's deviation is
        {Result(min(ratios)):.1f} to {Result(max(ratios)):.1f} times as large"""
    projected = findings("variance").query("Test.str.contains('→C→')").Effect
    assert projected.max() < 1.5 < findings("variance").query("Test.str.contains('B→D')").Effect.min()
    yield "After the random projection, little of that is left"


@under("docs/beyond.md", "adios-plus")
def _():
    whole, plus, adios = board(), board().loc["adios-plus"], board().loc["adios-mbc"]
    assert whole.Rank.idxmin() == "adios-plus"
    yield f"Over the {Result(len(qualities()))} datasets of [the leaderboard]"
    yield f"""`adios-plus` is first, with a mean rank of {Result(plus.Rank):.1f}, and of
        {Result(board(WITHOUT_DEVELOPED).Rank["adios-plus"]):.1f} without the datasets that it was
        developed on. It leads ADIOS by {Result(plus.Quality - adios.Quality):.1f} points of quality, and
        a fit takes {Result(plus.Time / adios.Time):.0f} times as long"""
    assert plus.Time < whole.Time["tabm"]
    yield "On average it is quicker than the leaderboard's TabM"
    scores = rows("table4", Block="delicious").set_index("Method")[METRICS].astype(float)
    assert set(scores.idxmax()) == {"adios-plus"} and (scores.loc["adios-plus"] < [23, 43, 74, 63, 53]).all()
    reached = listed(f"{Result(score):.1f}" for score in scores.loc["adios-plus"])
    yield f"""it scores {reached} in macro-F1, micro-F1, P@1, P@5 and P@10. That **misses all five** of our
        own targets, which are 23, 43, 74, 63 and 53, though it leads every other method of Table 4 there"""
    assert is_within_half_a_point("ablation-plus")
    yield "flat networks in ADIOS's place (`structure`) [come within half a point]"


@under("docs/beyond.md", "What the paper's section 6 leaves open")
def _():
    assert is_within_half_a_point("chains")
    yield "[Longer chains] move no mean by half a point"
    lead = row("targets-effects", Variant="adios, as G2")
    assert f"**{lead.miF1:+.2f}**" not in (drawn() / "tables/targets-effects.md").read_text(encoding="utf-8")
    yield f"""by {Result(lead.miF1):.2f} ± {Result(lead["miF1 ±"]):.2f} points of micro-F1, though that is no
        longer clear"""
    plain, revealed = (
        table("known-labels").query(f"Variant.str.startswith('reveal={share},')")[METRICS].to_numpy()
        for share in (0, 0.5)
    )
    assert (plain[1:] - plain[0] > 0).all() and (plain[1:] - plain[0] < revealed[1:] - revealed[0]).all()
    yield "every mean on G2 rises, and more with `reveal`"


@under("docs/poster.md", "The stand-ins")
def _():
    for name in FOR_SSFL:
        yield f"| `{name}` | {Result(datasets()[name]['split']['train']):,} |"
    yield f"| {Result(datasets()['phishing-urls']['split']['unlabelled']):,} others |"
    words = [finding(key, "rcv1-binary (stand-in)").Verdict for key in ("nearly-all", "variance")]
    assert words == ["contradicted", "supported"]  # As they were on all rows.
    yield "That changed neither of its verdicts"
    methods = table("ssfl-baselines").dropna(subset="AUC").groupby("Block").Method.nunique()
    complete = listed(f"`{block.split()[0]}`" for block in methods.index[methods == methods.max()])
    yield f"The reference run has the other methods only on {complete}."


@under("docs/poster.md", "What stage C costs")
def _():
    found = table("ssfl-projection")
    is_sample = found.Block.str.startswith("url-reputation-sample")
    low, high = found[is_sample], found[~is_sample]
    yield f"""it is under {Result(low["Effective rank"].max() // 1 + 1):.0f}, and stage C costs
        {Result(low.Loss.min()):.4f} to {Result(low.Loss.max()):.4f}"""
    yield f"""it is {Result(high["Effective rank"].min()):.0f} to {Result(high["Effective rank"].max()):.0f},
        and stage C costs {Result(high.Loss.min()):.2f} to {Result(high.Loss.max()):.2f}"""
    unclear = high[high.Loss < high["Loss ±"]].Block
    assert set(unclear) == {"dorothea (stand-in for ssfl)"}
    yield "`dorothea`'s intervals include zero"


@under("docs/beyond.md", "kernel-plus")
def _():
    def loss(stand_in):
        scores = rows("ssfl-baselines", Block=f"{stand_in} (stand-in for ssfl)").set_index("Method").AUC
        return float(scores["sparse-logistic"]) - float(scores["kernel-plus"])

    assert loss("phishing-urls") <= 0
    yield "`kernel-plus` [loses no AUC] to sparse logistic regression"
    yield f"On `rcv1-binary` it is {Result(loss('rcv1-binary')):.3f} behind"


@under("docs/literature.md", "The paper's own BR and PLST")
def _():
    yield f"gives BR a P@1 of {Result(ranked('br (paper)')['P@1']):.1f} on Delicious"
    assert ranked("br, by its scores")["P@1"] > 65
    yield "where ours and the Repository's are above 65"
    methods, ways = ("br", "plst"), (", by its scores", ", by its 0/1 predictions", " (paper)")
    gaps = (
        pd.DataFrame([ranked(name + ways[2]) - ranked(name + ways[1]) for name in methods]).abs().max() // 1
        + 1
    )
    yield f"""comes within {Result(gaps[["P@5", "P@10"]].max()):.0f} points of its P@5 and P@10, and within
        {Result(gaps["P@1"]):.0f} of its P@1"""
