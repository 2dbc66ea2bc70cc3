"""Each problem's answers, found another way from the numbers that the student is given.

A function has its problem's name, less the chapter, and takes names that `draw` sets.
Where a fit would be slow or inexact, it checks the conditions of an optimum.
"""

from itertools import combinations, count, product
from types import SimpleNamespace

import numpy as np
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist, mahalanobis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import classif
from classif import losses, metrics
from classif.laws import Finite
from classif.probabilities import em


def column(values):
    return np.array(values, float)[:, None]


def rule(predictions):
    return SimpleNamespace(predict=lambda X: np.array(predictions)[X[:, 0].astype(int)])


def counted(*counts):
    """The sample of a table of counts: a row for each x, and a column for each y."""
    cells = np.repeat(np.arange(len(counts)), counts)
    return column(cells // 2), cells % 2


def argmin(function, low=-30, high=30):
    options = {"xatol": 1e-10}
    return optimize.minimize_scalar(function, bounds=(low, high), options=options).x


def derivative(function, at, h=1e-4):
    return (function(at + h) - function(at - h)) / (2 * h)


def gauss(x, mean, variance):
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def least_squares_line(x, y):
    line = np.polynomial.Polynomial(np.polyfit(x, y, 1)[::-1])
    error = np.mean((line(np.array(x)) > 0.5) != y)
    return line.coef[1], line.coef[0], (line - 0.5).roots()[0], error


def least_squares_plane(points, y, new):
    theta = np.linalg.lstsq(np.c_[np.ones(6), points], y)[0]
    return theta[0], theta[1], theta @ (1, *new)


def least_squares_groups(low, high, n0, n1, k0, k1, new):
    X, y = counted(n0 - k0, k0, n1 - k1, k1)
    slope, intercept = np.polyfit(np.where(X[:, 0], high, low), y, 1)
    return slope, (0.5 - intercept) / slope, intercept + slope * new


def neighbours_vote(points, y, new):
    return [classif.KNN(k).fit(points, y).predict_proba([new])[0, 1] for k in (1, 3, 5)]


def bayes_risk(mass, eta, g):
    law = Finite(eta, mass)
    return law.priors[1], law.bayes_risk(), law.excess_risk(rule(g))


def joint_law(zero, one, j):
    mass = np.add(zero, one)
    law = Finite(one / mass, mass)
    constant = min(law.risk(rule([c] * 3)) for c in (0, 1))
    return law.posterior([[j]])[0, 1], law.bayes_risk(), constant


def plug_in(eta, guess):
    eta, guess = np.array(eta), np.array(guess)
    risks = [np.mean(eta * (1 - f) ** 2 + (1 - eta) * f**2) for f in (guess, eta)]
    excess = Finite(eta).excess_risk(rule((guess > 0.5) * 1))
    return excess, 2 * np.abs(guess - eta).mean(), risks[0] - risks[1]


def error_interval(m, errors, factor):
    wrong = np.arange(m) < errors
    se = wrong.std() / np.sqrt(m)
    return se, wrong.mean() + 1.96 * se, (wrong.std() / (se / factor)) ** 2


def finite_space(M, zeros, ones, eta):
    X, y = counted(*np.column_stack([zeros, ones]).ravel())
    errors = {g: np.mean(rule(g).predict(X) != y) for g in product((0, 1), repeat=M)}
    best = min(errors, key=errors.get)
    return len(errors), errors[best], Finite(eta).risk(rule(best))


def hoeffding(n, t, N, delta):
    bounds = 2 * np.exp(-2 * np.arange(5000) * t**2)
    return bounds[n], N * bounds[n], np.argmax(N * bounds <= delta)


def histogram(eta, g):
    law = Finite(eta)
    risks = {h: law.risk(rule(np.repeat(h, 2))) for h in product((0, 1), repeat=2)}
    best = min(risks.values())
    return law.bayes_risk(), best - law.bayes_risk(), risks[tuple(g)] - best


def leave_one_out(x, y):
    order, y = cdist(column(x), column(x)).argsort(), np.array(y)
    neighbours = order[:, :1], order[:, 1:2], order[:, 1:4]
    return [np.mean((y[these].mean(1) > 0.5) != y) for these in neighbours]


def scaling(points, y, new, s1, s2):
    scaled = cdist([new], points, "seuclidean", V=[s1**2, s2**2])[0]
    return y[cdist([new], points).argmin()], scaled.min() ** 2, y[scaled.argmin()]


def one_neighbour_limit(w, a, b):
    law = Finite([a, b], [w, 1 - w])
    agree = law.expect(lambda X: (law.posterior(X) ** 2).sum(axis=1))
    return law.bayes_risk(), 1 - agree, 2 * law.bayes_risk() * (1 - law.bayes_risk())


def cross_validation(size, ks, errors):
    rates = (np.array(errors) / size).mean(axis=1)
    return 5 * size - size, ks[rates.argmin()], rates.min()


def naive_bayes_words(prior, q0, q1, x):
    p = stats.bernoulli.pmf(x, [q0, q1]).prod(axis=1)
    return p[1], special.softmax(np.log(p * [1 - prior, prior]))[1]


def naive_bayes_smoothing(n0, n1, c0, c1):
    X = np.vstack([np.arange(n)[:, None] < c for n, c in ((n0, c0), (n1, c1))]) * 1
    raw, smooth = (BernoulliNB(alpha=a).fit(X, [0] * n0 + [1] * n1) for a in (1e-12, 1))
    both = [model.predict_proba([[1, 1]])[0, 1] for model in (raw, smooth)]
    return both[0], np.exp(smooth.feature_log_prob_[1, 1]), both[1]


def naive_bayes_gaussian(m0, m1, x, variances, prior):
    p = gauss(np.array(x), np.array([m0, m1]), np.array(variances))
    joint = p.prod(axis=1) * [1 - prior, prior]
    eta = joint[1] / joint.sum()
    return np.log(p[1, 0] / p[0, 0]), special.logit(eta), eta


def lda_pooled_variance(x0, x1):
    lda = classif.LDA().fit(column(x0 + x1), [0] * len(x0) + [1] * len(x1))
    slope, intercept = lda.coef_.item(), lda.intercept_.item()
    return lda.covariance_.item(), slope, -intercept / slope


def lda_plane(points, y, new):
    lda = classif.LDA().fit(points, y)
    return lda.covariance_[0, 1], lda.coef_.flat[0], lda.decision_function([new])[0]


def lda_bayes_risk(a, b, c, delta):
    inverse = np.linalg.inv([[a, b], [b, c]])

    def risk(direction):
        spread = np.sqrt(direction @ np.array([[a, b], [b, c]]) @ direction)
        return special.ndtr(-abs(direction @ delta) / 2 / spread)

    square = mahalanobis([0, 0], delta, inverse) ** 2
    return square, risk(inverse @ delta), risk(np.array([1, 0]))


def qda(m, s0, s1, x, d):
    def odds(t):
        return np.log(gauss(t, m, s1**2) / gauss(t, m, s0**2))

    return odds(x), optimize.brentq(odds, m, m + 9) - m, np.tri(d).sum()


def em_e_step(w, variance, m1, m2, x):
    start = np.array([w, 1 - w]), column([m1, m2]), np.full((2, 1, 1), float(variance))
    r = em.e_step(column(x), em.Components(*start))[0]
    return r[0, 0], r[0, 1], em.m_step(column(x), r).weights[0]


def em_m_step(x, r):
    return [
        part.flat[0] for part in em.m_step(column(x), np.array([r, 1 - np.array(r)]))
    ]


def em_bic(d, n, fits):
    counts = []
    for components in (1, 2, 3):
        model = GaussianMixture(components)
        model.means_ = np.zeros((components, d))
        counts.append(model._n_parameters())
    bic = -2 * np.array(fits) + np.log(n) * np.array(counts)
    return counts[1], bic[1], 1 + bic.argmin()


def odds_ratio(output, years, age):
    printed = np.array([line.split()[1:] for line in output.splitlines()], float)
    theta, se = printed.T
    eta = special.expit([theta @ (1, a, 1) for a in (age, age + years)])
    odds = eta / (1 - eta)
    return odds[1] / odds[0], eta[0], np.exp(theta[2] - 1.96 * se[2])


def newton_step(x, y):
    X, signs = np.c_[np.ones(5), x], 2 * np.array(y) - 1

    def slopes(function, at):
        steps = 1e-4 * np.eye(2)
        return np.array([function(at + h) - function(at - h) for h in steps]) / 2e-4

    def gradient(theta):
        return slopes(lambda t: special.log_expit(signs * (X @ t)).sum(), theta)

    first, second = gradient(np.zeros(2)), slopes(gradient, np.zeros(2))
    step = -np.linalg.solve(second, first)
    return first[1], second[1, 1], step[1], step[0]


def two_by_two(a, b, c, d):
    X, y = counted(a, b, c, d)
    model = classif.LogisticRegression().fit(X, y)
    eta, design = model.predict_proba(X)[:, 1], np.c_[np.ones(len(X)), X]
    variance = np.linalg.inv(design.T * eta * (1 - eta) @ design)[1, 1]
    slope = model.coef_.item()
    return model.intercept_.item(), np.exp(slope), slope / np.sqrt(variance)


def likelihood(beta, points, y):
    eta = special.expit(np.c_[np.ones(4), points] @ beta)
    return eta[0], stats.bernoulli.logpmf(y, eta).sum()


def best_split(x, y, j):
    def tree(X):
        return DecisionTreeClassifier(max_depth=1).fit(X, y).tree_

    free, forced = tree(column(x)), tree(column(np.arange(7) >= j))
    cost = forced.impurity[1:] @ forced.n_node_samples[1:] / 7
    return free.impurity[0], cost, free.threshold[0]


def information_gain(a, b, c, d):
    X, y = counted(a, b, c, d)
    model = DecisionTreeClassifier(criterion="entropy").fit(X, y)
    gain = model.tree_.compute_feature_importances(normalize=False)[0]
    return model.tree_.impurity[0], gain, np.mean(model.predict(X) != y)


def pruning(root, q, leaves, penalty):
    sides = product([q[:1], leaves[:2]], [q[1:], leaves[2:]])
    trees = [[root], *(left + right for left, right in sides)]
    full = min((sum(t) - sum(leaves)) / (4 - len(t)) for t in trees[:-1])
    alone = max((root - sum(t)) / (len(t) - 1) for t in trees[1:])
    return full, alone, min(sum(t) + penalty * len(t) for t in trees)


def bagging_variance(variance, rho, B, percent):
    covariance = variance * np.where(np.eye(B), 1, rho)
    sizes = np.arange(1, 2000)
    means = variance * (sizes + sizes * (sizes - 1) * rho) / sizes**2
    enough = means <= covariance[0, 1] * (1 + percent / 100) + 1e-15
    return covariance.mean(), covariance[0, 1], sizes[enough][0]


def out_of_bag(data, j):
    rows = [line.strip("| ").split(" | ") for line in data.splitlines()[2:]]
    seen = [[int(c.strip("$")) for c in row[1:] if "(" not in c] for row in rows]
    wrong = [row[0] != np.bincount(row[1:]).argmax() for row in seen]
    return np.mean(seen[j][1:]), np.mean(wrong)


def random_forest(n, B, d, m, useful):
    absent = stats.binom.pmf(0, n, 1 / n)
    lucky = [min(drawn) < useful for drawn in combinations(range(d), m)]
    return absent, B * absent, np.mean(lucky)


def adaboost_round(points, y, j, cut, sign):
    margins = np.where(np.array(points)[:, j] > cut, sign, -sign) * y
    vote = argmin(lambda v: np.exp(-v * margins).mean())
    return np.mean(margins < 0), vote, special.softmax(-vote * margins).min()


def adaboost_vote(errors, g, n, worst):
    def best(error):
        def loss(v):
            return (1 - error) * np.exp(-v) + error * np.exp(v)

        return (vote := argmin(loss)), loss(vote)

    votes, factors = np.transpose([best(error) for error in errors])
    factor = best(worst)[1]
    return votes @ g, factors.prod(), next(T for T in count() if factor**T < 1 / n)


def gradient_boosting(n0, n1, k0, k1, rate):
    X, y = counted(n0 - k0, k0, n1 - k1, k1)
    model = classif.GradientBoosting(1, max_depth=1, learning_rate=rate).fit(X, y)
    residuals = y - special.expit(model.init_.item())
    return model.init_.item(), residuals @ X[:, 0], model.decision_function([[1]])[0]


def perceptron_pass(points, y, new):
    theta, updates = np.zeros(3), 0
    for x, label in zip(np.c_[np.ones(4), points], y, strict=True):
        if np.sign(x @ theta) != label:
            theta, updates = theta + label * x, updates + 1
    return updates, theta @ (1, *new)


def perceptron_bound(u, points, y):
    Z = np.c_[np.ones(4), points] * column(y)
    radius, rho = np.linalg.norm(Z, axis=1).max(), (Z @ u).min() / np.linalg.norm(u)
    assert len(classif.Perceptron().fit(points, y).updates_) <= (radius / rho) ** 2
    return radius**2, rho, (radius / rho) ** 2


def perceptron_update(beta, x, y):
    z = y * np.array([1, *x])
    margins = [(beta + t * z) @ z for t in range(99)]
    to_line = np.linalg.lstsq([beta[1:]], [-np.dot(beta, (1, *x))])[0]
    return np.linalg.norm(to_line), margins[1], np.argmax(np.array(margins) > 0)


def maximal_margin(points, y):
    svm = SVC(C=1e4, kernel="linear", tol=1e-9).fit(points, y)
    assert len(svm.support_) == 2
    return 1 / np.linalg.norm(svm.coef_), svm.coef_[0, 0], svm.intercept_[0]


def soft_margin(beta, points, y, C):
    slacks = losses.Hinge().value(np.c_[np.ones(6), points] @ beta * y)
    return np.count_nonzero(slacks), np.hypot(*beta[1:]) ** 2 / 2 + C * slacks.sum()


def dual(points, y, alpha):
    svm, found = SVC(C=10, kernel="linear", tol=1e-9).fit(points, y), np.zeros(4)
    found[svm.support_] = abs(svm.dual_coef_[0])
    assert np.allclose(found, alpha, atol=1e-5)
    return found[1], svm.coef_[0, 1], svm.intercept_[0]


def quadratic_features(x, c):
    return np.outer((*x, c**0.5), (*x, c**0.5)).ravel()


def gram_matrix(x, z, c, d):
    H = np.array([quadratic_features(point, c) for point in (x, z)])
    size = PolynomialFeatures(2).fit(np.zeros((1, d))).n_output_features_
    return np.linalg.det(H @ H.T), ((H[0] - H[1]) ** 2).sum(), size


def rbf_score(points, y, new, gamma, alpha, b0):
    kernels = np.exp(-gamma * cdist([new, (99, 99)], points, "sqeuclidean"))
    return kernels[0, 0], *(b0 + kernels @ np.multiply(alpha, y))


def representer(x, a, new):
    w = np.dot(a, [quadratic_features([point], 1) for point in x])
    return w @ quadratic_features([new], 1), w @ w


def network_forward(units, x, y, b, v):
    score = b + np.dot(units, (1, *x)).clip(0) @ v
    return score, losses.log_loss(np.array([score]), np.array([y]))[0]


def backpropagation(x, y, w, b, v, c, rate):
    def loss(w=w, v=v, c=c):
        return -special.log_expit((2 * y - 1) * (v * max(w * x + b, 0) + c))

    by_c, by_v = derivative(lambda t: loss(c=t), c), derivative(lambda t: loss(v=t), v)
    return by_c, by_v, w - rate * derivative(loss, w)


def softmax(d, first, second, scores, y):
    shapes = (d, first), (first, second), (second, 3)
    size = sum(np.zeros(shape).size + shape[1] for shape in shapes)
    slope = derivative(lambda t: -special.log_softmax(scores + t * np.eye(3)[y])[y], 0)
    return size, special.softmax(scores)[y], slope


def three_losses(y, scores):
    margins = np.multiply(y, scores)
    means = [
        loss.value(margins).mean() for loss in (losses.Hinge(), losses.Exponential())
    ]
    return np.mean(np.sign(scores) != y), *means


def conditional_risk(loss, eta):
    return lambda a: loss.value(np.array([a, -a], float)) @ [eta, 1 - eta]


def least_hinge_risk(eta):
    return min(map(conditional_risk(losses.Hinge(), eta), np.linspace(-2, 2, 9)))


def minimisers(eta, score):
    def slope(p):
        return derivative(conditional_risk(losses.Exponential(), p), score)

    logistic = argmin(conditional_risk(losses.Logistic(), eta))
    return logistic, least_hinge_risk(eta), optimize.brentq(slope, 0, 1)


def excess_risks(eta, f):
    risk = np.mean([conditional_risk(losses.Hinge(), eta[i])(f[i]) for i in (0, 1)])
    excess = Finite(eta).excess_risk(rule([int(a > 0) for a in f]))
    return risk, risk - np.mean([least_hinge_risk(e) for e in eta]), excess


def ridge_lasso(penalty, b):
    def fit(centre, power):
        return argmin(lambda t: (t - centre) ** 2 / 2 + penalty * abs(t) ** power)

    return fit(b[0], 2), fit(b[0], 1), fit(b[1], 1)


def costs(alarm, miss, eta):
    law, table = Finite(eta), [alarm, miss]
    tau = optimize.brentq(lambda p: miss * p - alarm * (1 - p), 0, 1)
    return tau, law.bayes_risk(table), law.risk(law.bayes_classifier(), table)


def confusion_matrix(tn, fp, fn, tp, rare):
    X, g = counted(tn, fp, fn, tp)
    y = X[:, 0]
    weights = np.where(y, rare / y.mean(), (1 - rare) / (1 - y.mean()))
    shifted = np.average(y, weights=weights * g)
    return g[y == 1].mean(), 1 - g[y == 0].mean(), y[g == 1].mean(), shifted


def auc_pairs(ones, zeros, t):
    auc = metrics.auc([1] * len(ones) + [0] * len(zeros), ones + zeros)
    return np.mean(np.array(ones) >= t), np.mean(np.array(zeros) >= t), auc


def roc_curve(figure, d, prior):
    counts = np.diff(np.rint(10 * np.array(figure.points)).astype(int), axis=0)
    X, y = counted(*counts.ravel())
    rules = [X[:, 0] < t for t in range(4)]
    specificity = max(1 - g[y == 0].mean() for g in rules if g @ y >= d)
    weights = np.where(y, prior, 1 - prior)
    error = min(np.average(g != y, weights=weights) for g in rules)
    return specificity, metrics.auc(y, -X[:, 0]), error


def three_classes(rows, w, cost):
    law, table = Finite(rows, [w, 1 - w]), [1, 1, cost]
    return law.bayes_risk(), law.bayes_classifier(table).predict([[0]])[0]


def one_vs_one(scores, K, size):
    votes = np.zeros(4)
    for pair, score in zip(combinations(range(4), 2), scores, strict=True):
        votes[pair[score > 0]] += 1
    times = [(2 * size) ** 2 for _ in combinations(range(K), 2)]
    return votes.argmax(), len(times), K * (K * size) ** 2 / sum(times)


def multinomial(one, two, x):
    def logs(t):
        return special.log_softmax(np.dot([(0, 0), one, two], (1, t)))

    return np.exp(logs(x)[2]), optimize.brentq(lambda t: logs(t) @ (0, 1, -1), -20, 20)


def mcnemar(m, few, many):
    first, second = np.arange(m) < many, np.arange(m) >= m - few
    p = stats.binomtest(many, int((first != second).sum())).pvalue
    return first.mean() - second.mean(), (first != second).sum(), p


def holm(p, ordered, j):
    """Holm's method is the closure of Bonferroni's."""
    sets = [s for size in range(1, 6) for s in combinations(p, size)]
    adjusted = {v: max(len(s) * min(s) for s in sets if v in s) for v in p}
    rejected = sum(value <= 0.05 for value in adjusted.values())
    return sum(5 * v <= 0.05 for v in p), rejected, adjusted[ordered[j]]


def best_of_many(m, slips, L):
    p = stats.binom.cdf(slips, m, 0.5)
    return p, stats.binom.sf(0, L, p), Finite([0.5]).risk(rule([1]))
