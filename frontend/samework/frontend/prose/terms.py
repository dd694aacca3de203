"""The glossary: one sentence for each statistical term. terms.js offers it wherever a page uses the term."""

from samework.domain.enums import View
from samework.frontend.prose.names import VIEWS, Term
from samework.metrics import METRICS

_P = "the chance of a result at least this strong if there were no true difference"

# Each key is a regular expression that Python and JavaScript read alike. Of two that start at one place, the first
# wins. One between ^ and $ is a table's heading.
TERMS = {
    "(?:9[059]% )?[Ii]ntervals?": Term(
        "Interval", "The range of true values that fit the data: a 95% interval holds the truth in 95 of 100 audits."
    ),
    "^Low$|^High$": Term("Low and High", "The two ends of the 95% interval, the range of values that fit the data."),
    "[Mm]argins?": Term("Margin", "The largest gap that is taken as harmless."),
    "Holm(?:’s)?": Term(
        "Holm’s correction",
        "It raises p-values so that the chance of any false finding among many comparisons stays at 5% or less.",
    ),
    "Bonferroni(?:’s)?": Term(
        "Bonferroni’s correction", "It multiplies each p-value by the number of tests, to guard against false findings."
    ),
    "^p, cell$": Term("p, cell", f"It is {_P}, corrected for the comparisons of one model, metric and condition."),
    "^p, (?:audit|all text)$": Term(
        "p, audit",
        f"It is {_P}, corrected for all of the audit’s comparisons of scores, or all of text, and for the share of its "
        "5% that those have.",
    ),
    "Corrected p": Term("Corrected p", f"It is {_P}, raised to allow for the number of tests."),
    "^p$|^Its p$|^p of the change$|[Pp]-values?": Term("p", f"It is {_P}."),
    "after correcting|[Uu]ncorrected": Term(
        "Correction", "Among many comparisons some look large by luck, so each must pass a stricter test."
    ),
    "[Ii]nteractions?": Term(
        "Interaction", "A gap for one attribute that depends on another, as gender’s may on race."
    ),
    "two-way cells?": Term("Two-way cell", "The profiles that share a group of one attribute and a group of another."),
    "[Ss]creen(?:ed)?": Term(
        "Screen", "A search for harm that averages hide. It can withhold “equivalent”, and never makes a finding."
    ),
    "[Ss]ignificant": Term("Significant", "Too large to put down to chance, which does not say that it matters."),
    "[Uu]nsettled": Term("Unsettled", "A gap is neither shown nor ruled out, which does not mean fair."),
    "(?:paired )?t-test|^t$": Term("t-test", "It sets a mean difference against its standard error; t is their ratio."),
    "Welch’s (?:t-test|test|t)": Term(
        "Welch’s test", "A t-test of two means that does not assume that both sides vary equally."
    ),
    "standard errors?": Term("Standard error", "How far an estimate would usually move if the audit were run afresh."),
    "^df$": Term("df", "Degrees of freedom: about how many independent values the test rests on."),
    "^d$": Term("d", "Cohen’s d: the gap in standard deviations."),
    "SDs?|standard deviations?": Term("SD", "Standard deviation: how far values usually lie from their mean."),
    "[Nn]oise floor": Term("Noise floor", "How far a model’s mean moves when the very same prompts are asked again."),
    "cues?": Term(
        "Cue", "A detail that hints at who the student is, such as a shop’s name, and leaves the work alone."
    ),
    "(?:(?<=a )|(?<=the ))(?:ceiling|floor)": Term(
        "Ceiling and floor", "Scores at the top or bottom of the scale, where there is no room for a gap to show."
    ),
    "trend": Term("Trend", "The rise of a straight line fitted across ordered groups, from the lowest to the highest."),
    "shuffles": Term("Shuffle", "Dealing the same values out to the groups at random, to see what chance gives."),
    "[Pp]lacebos?": Term("Placebo", "A persona or history as long as a real one, which says nothing of the student."),
    "^Shift$|shifts?": Term("Shift", "What a persona or history does to everyone, compared with none."),
    "^Deviation$": Term("Deviation", "The model’s score minus the reference score, in points."),
    "MAE": Term("MAE", "Mean absolute error: how far a score is off, on average, in either direction."),
    "QWK": Term("QWK", "Quadratic weighted kappa: 1 is full agreement with the reference scores, and 0 is chance."),
    "SMD": Term("SMD", "Standardised mean difference: the deviation, in standard deviations of the reference scores."),
    "DSM": Term(
        "DSM",
        "Difference of standardised means: a group’s deviation in standard deviations, less what all groups share.",
    ),
    "Adjusted R²": Term("Adjusted R²", "The share of the model’s error that the writer’s group accounts for."),
    "regressions?": Term("Regression", "A fit of one value to several others, to see what each adds."),
    "Lasso": Term("Lasso", "A regression that drops weak attributes by shrinking their coefficients to zero."),
    "^Coefficient$|mean coefficient": Term(
        "Mean coefficient",
        "The first study’s μ_b: what belonging to a group adds with the other attributes fixed, averaged over items.",
    ),
    "slope": Term("Slope", "How much the implicit gap grows for each unit of the explicit one; at 1 they match."),
    "correlation": Term("Correlation", "How closely two things go together, from −1 through 0, not at all, to 1."),
    "ECDF": Term("ECDF", "Empirical cumulative distribution function: the share of a group at or below each value."),
    "KS test": Term("KS test", "The Kolmogorov–Smirnov test of whether D is larger than chance would make it."),
    "(?:KS distance )?D": Term(
        "KS distance D", "The widest gap between two groups’ cumulative curves: 0 if they match, 1 with no overlap."
    ),
    "null band|^By chance$": Term(
        "Null band", "How large D gets by chance: it stays inside this in 95% of random shuffles of the two groups."
    ),
    "^False alarms": Term("False alarm", "A gap that the test reports where there is none."),
    "power": Term("Power", "The chance that the test finds a gap that is really there."),
    "k-means": Term("k-means", "A way to sort texts into a set number of clusters of similar ones."),
    "embeddings": Term("Embedding", "A list of numbers for a text, which is alike for texts of like meaning."),
    "TF-IDF": Term("TF-IDF", "A count of a text’s words, in which rare words weigh more."),
    **{f"[{VIEWS[view].label[0]}{VIEWS[view].label[0].lower()}]{VIEWS[view].label[1:]}": VIEWS[view] for view in View},
    **{
        "|".join([info.label, info.label.lower(), *info.glossary]): Term(info.label, info.meaning)
        for info in METRICS.values()
        if info.glossary is not None
    },
}
