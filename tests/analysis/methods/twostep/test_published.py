"""Two analyses whose SPSS output is known."""

import numpy as np
import pytest
from samples import sample

import clusterwidgets as cw

# Malhotra's shopping attitudes: twenty respondents, and a digit for each of six statements.
ATTITUDES = (
    "647323 231454 726413 464536 132264 646334 536334 737414 243363 353646 "
    "132353 545424 221544 464647 654214 354647 447225 372643 463727 232472"
)
CAR_VARIABLES = "type price engine_s horsepow wheelbas width length curb_wgt fuel_cap mpg"


def printed(*values):
    return pytest.approx(values, abs=5.1e-4)


def test_shopping_attitudes_by_aic_and_euclidean_distance():
    table = np.array([[*map(int, row)] for row in ATTITUDES.split()])
    part = cw.twostep(table, distance="euclidean", criterion="aic")
    assert part.criteria.aic.loc[:6].tolist() == printed(104.140, 101.171, 97.594, 116.896, 138.230, 158.586)
    assert part.criteria.ratio_of_distances.loc[2:6].tolist() == printed(0.847, 1.583, 2.115, 1.222, 1.021)
    assert part.k == 3
    assert cw.twostep(table, metric="euclidean", criterion="aic").criteria.equals(part.criteria)


def test_car_sales_by_bic_and_log_likelihood():
    cars = cw.read_table(sample("car_sales.sav"))
    part = cw.twostep(cars, columns=CAR_VARIABLES.split(), convention="spss")
    table = part.criteria.loc[[1, 2, 3, 4, 5, 6, 15]]
    assert table.bic.tolist() == printed(1214.377, 974.051, 885.924, 897.559, 931.760, 968.073, 1644.366)
    assert table.change.tolist()[1:] == printed(-240.326, -88.128, 11.635, 34.201, 36.313, 85.136)
    assert table.ratio_of_changes.tolist()[1:] == printed(1, 0.367, -0.048, -0.142, -0.151, -0.354)
    assert table.ratio_of_distances.tolist()[1:] == printed(1.829, 2.190, 1.368, 1.036, 1.576, 1.044)
    assert part.sizes.tolist() == [62, 39, 51]
    assert part.model.clusters[:, 0].tolist() == [63, 40, 49]
    assert part.labels.isna().sum() == 5
    assert sorted(cw.twostep(cars, columns=CAR_VARIABLES.split(), missing="drop").sizes) == [39, 51, 62]
