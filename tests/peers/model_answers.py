"""Linear models by statsmodels, TFCE by the tfce package, and clusters and smoothing by SciPy, of small seeded data.

Usage: python model_answers.py > model_answers.json    (needs numpy, pandas, scipy, statsmodels and tfce)
"""

import json

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
import tfce
from scipy import ndimage, stats

rng = np.random.default_rng(5)
SAMPLES, VOXELS = 36, 5
table = pd.DataFrame(
    {
        "group": rng.permutation(["ctl"] * 15 + ["mci"] * 9 + ["pat"] * 12),
        "sex": rng.permutation(["F"] * 21 + ["M"] * 15),
        "age": np.round(rng.uniform(20, 70, SAMPLES), 1),
        "site": rng.integers(1, 4, SAMPLES),
        "subject": np.repeat(np.arange(1, 13), 3),
        "visit": np.tile(["v-1", "v-2", "v-3"], 12),
        "arm": np.repeat(["drug"] * 5 + ["sham"] * 7, 3),
    }
)
y = np.round(rng.normal(size=(SAMPLES, VOXELS)) + 0.02 * table.age.to_numpy()[:, None], 3)
y[[3, 17], 3] = np.nan
y[[0, 8, 9, 22, 35], 4] = np.nan


def coded(name):
    return "centred" if name == "age" else f"C({name}, Sum)"


def fits(terms):
    formula = "y ~ " + (" + ".join(":".join(coded(name) for name in term.split(":")) for term in terms) or "1")
    frame = table.assign(centred=table.age - table.age.mean())
    return [smf.ols(formula, frame.assign(y=y[:, voxel])).fit() for voxel in range(VOXELS)]


def f_case(options, terms, tested):
    found = {"F": [], "p": [], "df1": [], "df2": [], "score": []}
    wanted = {coded(name) for name in tested.split(":")} if tested != "mean" else {"Intercept"}
    for fit in fits(terms):
        names = fit.model.exog_names
        rows = [i for i, name in enumerate(names) if {part.split("[")[0] for part in name.split(":")} == wanted]
        test = fit.f_test(np.eye(len(names))[rows])
        values = (test.fvalue, test.pvalue, test.df_num, test.df_denom, stats.norm.isf(test.pvalue))
        for column, value in zip(found.values(), values):
            column.append(float(value))
    return {"options": options, "maps": found}


def t_case(options, terms, weights):
    """The weights go by the names of statsmodels' columns, without their coding."""
    found = {"t": [], "effect": [], "se": [], "p": [], "df2": [], "score": []}
    for fit in fits(terms):
        names = [
            ":".join(sorted(part.split("S.")[-1].rstrip("]") for part in n.split(":"))) for n in fit.model.exog_names
        ]
        assert set(weights) <= set(names), names
        test = fit.t_test(np.array([weights.get(name, 0) for name in names]))
        t, df = test.tvalue.item(), test.df_denom
        p = {"greater": stats.t.sf(t, df), "less": stats.t.cdf(t, df)}.get(options.get("tail"), test.pvalue.item())
        values = (t, test.effect.item(), test.sd.item(), p, df, stats.norm.isf(stats.t.sf(t, df)))
        for column, value in zip(found.values(), values):
            column.append(float(value))
    return {"options": options, "maps": found}


def nested_case(options, full, tested):
    """For a design whose columns depend on each other, by comparing two fits."""
    pairs = zip(fits(full), fits([term for term in full if term != tested]))
    tests = [whole.compare_f_test(part) for whole, part in pairs]
    return {"options": options, "maps": {"F": [t[0] for t in tests], "p": [t[1] for t in tests]}}


def models():
    full, text = ["group", "sex", "group:sex", "age", "site"], "group * sex + age + factor(site)"
    slopes = ["group", "age", "group:age"]
    for tested in [*full, "mean"]:
        yield f_case({"model": text, "test": tested}, full, tested)
    yield f_case({"model": "group * age", "test": "age:group"}, slopes, "group:age")
    yield f_case({"model": "group + age", "test": "group"}, ["group", "age"], "group")
    yield f_case({"column": "group", "covariate": "age"}, ["group", "age"], "group")
    yield f_case({"column": "visit", "within": "subject"}, ["visit", "subject"], "visit")
    mixed = ["arm", "visit", "arm:visit", "subject"]
    yield nested_case({"model": "arm * visit", "test": "arm:visit", "within": "subject"}, mixed, "arm:visit")
    # The last level's coefficient is minus the sum of the others.
    yield t_case({"model": text, "contrast": "pat - ctl"}, full, {"ctl": -2, "mci": -1})
    yield t_case({"model": text, "contrast": "0.5*mci + 1/2*pat-ctl", "tail": "less"}, full, {"ctl": -1.5})
    yield t_case({"model": text, "contrast": "site[1] - site[2]", "tail": "greater"}, full, {"1": 1, "2": -1})
    yield t_case({"model": text, "contrast": "ctl:F - ctl:M - mci:F + mci:M"}, full, {"F:ctl": 2, "F:mci": -2})
    yield t_case({"model": text, "contrast": "age"}, full, {"centred": 1})
    yield t_case({"model": text, "contrast": "mci"}, full, {"Intercept": 1, "mci": 1})
    yield t_case(
        {"model": "group * age", "contrast": "ctl:age - mci:age"}, slopes, {"centred:ctl": 1, "centred:mci": -1}
    )
    yield t_case({"model": "age", "contrast": "mean"}, ["age"], {"Intercept": 1})
    yield t_case({"model": "1"}, [], {"Intercept": 1})
    within = {"model": "visit", "within": "subject", "contrast": "v-2 - v-1"}
    yield t_case(within, ["visit", "subject"], {"v-2": 1, "v-1": -1})


images = np.round(8 * ndimage.gaussian_filter(rng.normal(size=(8, 5, 6, 7)), (0, 0.8, 0.8, 0.8)), 2)


def clusters():
    score = stats.norm.isf(stats.t.sf(stats.ttest_1samp(images, 0).statistic, 7))
    for rank, connectivity in enumerate((6, 18, 26), 1):
        sizes = np.zeros(score.shape, int)
        for sign in (1, -1):
            labels, _ = ndimage.label(sign * score > stats.norm.isf(0.1), ndimage.generate_binary_structure(3, rank))
            sizes += np.where(labels > 0, np.bincount(labels.ravel())[labels], 0)
        enhanced = [float(f"{value:.7g}") for value in tfce.tfce(score, connectivity=connectivity).ravel()]
        yield {"connectivity": str(connectivity), "tfce": enhanced, "cluster": sizes.ravel().tolist()}


def smoothed_t():
    """With a FWHM of 2.5 voxels, inside the voxels whose mean is above -1. x is periodic."""
    inside = images.mean(0) > -1
    settings = {"sigma": 2.5 / np.sqrt(8 * np.log(2)), "mode": ("constant", "constant", "wrap")}
    weights = ndimage.gaussian_filter(inside.astype(float), **settings)
    smooth = [ndimage.gaussian_filter(image * inside, **settings) / weights for image in images]
    return listed(np.where(inside, stats.ttest_1samp(smooth, 0).statistic, np.nan))


def listed(values):
    return [None if np.isnan(value) else value for value in values.ravel().tolist()]


answers = {
    "table": table.to_csv(index=False),
    "y": listed(y),
    "models": list(models()),
    "images": listed(images),
    "clusters": list(clusters()),
    "smoothed_t": smoothed_t(),
}
print(json.dumps(answers, separators=(",", ":")))
