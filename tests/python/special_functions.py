import math


def inverses(x):
    return [round(y, 12) for y in (math.asinh(-x), math.acosh(x), math.atanh(1 / x))]


def errors(x):
    return round(math.erf(x), 12), round(math.erfc(x), 12)


def gamma(x):
    return f"{math.gamma(x):.12g}"


def log_gamma(x):
    return f"{math.lgamma(x):.12g}"


def spacing(x, y):
    return math.ulp(x), math.remainder(x, y)


# inverses(1.5) == [-1.194763217287, 0.962423650119, 0.804718956217]
# inverses(1e10) == [-23.7189981105, 23.7189981105, 1e-10]
# inverses(1) raises ValueError
# inverses(0.5) raises ValueError
# errors(0.4) == (0.428392355047, 0.571607644953)
# gamma(5) == '24'
# gamma(0.5) == '1.77245385091'
# gamma(-2.5) == '-0.945308720483'
# gamma(170.5) == '5.56209241456e+305'
# gamma(172) raises OverflowError
# gamma(-3) raises ValueError
# gamma(0) raises ValueError
# log_gamma(0.25) == '1.2880225247'
# log_gamma(-7.5) == '-8.40453737145'
# log_gamma(-1) raises ValueError
# log_gamma(1e308) raises OverflowError
# spacing(7, 2) == (8.881784197001252e-16, -1.0)
# spacing(0, 1) == (5e-324, 0.0)
# spacing(1, 0) raises ValueError
