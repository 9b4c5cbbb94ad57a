import numpy as np
import pandas as pd
import pytest

from power_assets_tests.sources.readers.files import inmet, read, rejected

DAY = 24


@pytest.fixture
def weather():
    """Sixty days of a sound station."""
    random = np.random.default_rng(0)
    ranges = {"pressure": (965, 975), "highest": (975, 976), "temperature": (20, 35), "humidity": (30, 85)}
    ranges |= {"direction": (90, 180), "gust": (6, 9), "speed": (2, 5)}
    return pd.DataFrame({name: random.uniform(*ends, 60 * DAY).round(1) for name, ends in ranges.items()})


def checked(weather):
    times = pd.date_range("2021-01-01", periods=len(weather), freq="h").strftime("%Y/%m/%d;%H%M UTC")
    cells = weather.to_csv(sep=";", decimal=",", header=False, index=False).splitlines()
    return read(inmet(*(f"{time};{row};" for time, row in zip(times, cells, strict=True))))


def lost(batch, column):
    return batch.rows.index[batch.rows[column].isna()].tolist()


def test_calm_nights_stay_in_however_many(weather):
    is_night = weather.index % DAY < 11
    weather.loc[is_night, ["speed", "gust"]] = 0, 1.5
    assert checked(weather).rejected == []


def test_one_still_day_and_a_saturated_week_stay_in(weather):
    weather.loc[10 * DAY : 10 * DAY + 22, "speed"] = 0
    weather.loc[: 7 * DAY, "humidity"] = 100
    assert checked(weather).rejected == []


@pytest.mark.parametrize(
    ("sensor", "column", "value", "hours"),
    [
        ("speed", "wind_speed_ms", 0, 24),
        ("speed", "wind_speed_ms", 5.5, 12),
        ("gust", "gust_ms", 12, 12),
        ("direction", "wind_direction_deg", 10, 24),
        ("temperature", "temperature_c", 19, 18),
        ("humidity", "humidity_pct", 20, 24),
    ],
)
def test_a_stuck_run_is_left_out_and_a_shorter_one_is_not(weather, sensor, column, value, hours):
    weather.loc[100 : 100 + hours - 1, sensor] = value
    weather.loc[900 : 900 + hours - 2, sensor] = value
    batch = checked(weather)
    assert lost(batch, column) == list(range(100, 100 + hours))
    assert set(rejected(batch)["rule"]) == {"stuck_sensor"}


@pytest.mark.parametrize("fault", ["stalls", "drags"])
def test_a_failing_period_is_left_out_whole_and_withdrawn(weather, fault):
    period = weather.index[20 * DAY : 35 * DAY]
    if fault == "stalls":
        weather.loc[period[::5], "speed"] = 0
    else:
        weather.loc[period, "speed"] = (weather["speed"] / 8).round(1)
    batch = checked(weather)
    assert lost(batch, "wind_speed_ms") == lost(batch, "gust_ms") == list(period)
    assert lost(batch, "temperature_c") == []
    assert batch.withdrawn["wind_speed_ms"].sum() == len(period)
    assert "from 2021-01-21 to 2021-02-04" in batch.notes[0]
