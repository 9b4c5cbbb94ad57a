"""A file as people save it gives the clean file's rows, or a refusal where it could be read in two ways."""

import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from power_assets_tests.sources.readers.files import (
    BALANCE_HEADER,
    DISPATCH_HEADER,
    PLD_HEADER,
    dispatch_row,
    inmet,
    lines,
    read,
    refusal,
    values,
    workbook,
)

CLEAN = {
    "balance.csv": lines(
        BALANCE_HEADER,
        "N;NORTE;2021-02-03 00:00:00;1234.5;1.234;0E-8;0.0;12345.678;-1234.25",
        "NE;NORDESTE;2021-02-13 14:00:00;2345.5;2.5;3.5;0.0;1000.0;-7.25",
    ),
    "dispatch.csv": lines(
        DISPATCH_HEADER,
        dispatch_row("2024-09-01 00:00:00", "Maranhão 4 P0", "65.447"),
        dispatch_row("2024-09-30 13:00:00", "Porto do Itaqui", "1065.400"),
    ),
    "pld.csv": lines(PLD_HEADER, "202402;SUL;1;1;0;1204.36", "202402;NORTE;2;1;1;61.07"),
    "inmet.csv": inmet(
        "2020-02-03;0000 UTC;1010.5;1011;25.1;60;130;5.5;0.8;", "2020-02-13;1300 UTC;1009;1011;26;61;131;5;2.5;"
    ),
    "BRB_2016_MD.csv": lines(
        "id;year;jday;min;tp_sfc;humid;press;ws10_avg;wd10_avg",
        *(f"10;2016;60;{minute};20.5;80;1000.25;2.5;10" for minute in (1000, 1010, 960)),
    ),
    "plant.csv": lines("AT;V;AP;RH;PE", "10.5;40.25;1010.75;70.5;470.25", "20.5;50.25;1000.25;60.5;450.75"),
}


def each_cell(change, separator=";"):
    return lambda text: lines(*(separator.join(map(change, line.split(";"))) for line in text.splitlines()))


def dates(form):
    def change(cell):
        return pd.Timestamp(cell).strftime(form) if re.match(r"\d{4}-\d\d-", cell) else cell

    return each_cell(change)


def grouped(cell):
    match = re.fullmatch(r"-?\d+\.(\d+)", cell)
    return f"{float(cell):,.{len(match[1])}f}" if match else cell


def portuguese(cell):
    return grouped(cell).translate(str.maketrans(".,", ",.")) if re.fullmatch(r"[-\d.]+", cell) else cell


def typed(cell):
    if re.fullmatch(r"[-\d.E]+", cell) and cell.count("-") < 2:
        return float(cell)
    return pd.Timestamp(cell).to_pydatetime() if re.match(r"\d{4}-\d\d-", cell) else cell


def split_at_commas(text):
    most = max(line.count(",") for line in text.splitlines())
    return lines(*(line + "," * (most - line.count(",")) for line in text.splitlines()))


FORMS = {
    "Excel in Portuguese": lambda text: (
        dates("%d/%m/%Y %H:%M")(each_cell(portuguese)(text)).replace("\n", "\r\n").encode("cp1252")
    ),
    "Excel in English": lambda text: each_cell(lambda cell: f'"{grouped(cell)}"', ",")(
        dates("%-m/%-d/%y %-I:%M %p")(text)
    ).encode("utf-8-sig"),
    "Unicode text": lambda text: text.replace(";", "\t").encode("utf-16"),
    "month names": dates("%d-%b-%Y %H:%M"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "no last line end": lambda text: text[:-1],
    "capitals": str.upper,
    "lower case": str.lower,
    "padded cells": each_cell(lambda cell: f" {cell}\u00a0"),
    "empty rows": lambda text: text.replace("\n", "\n\n;;;\n  \n"),
    "a title": lambda text: f"sep=;\nDownloaded on 1 May, at noon, by me\n\n{text}",
    "columns reversed": lambda text: lines(
        *(line if ":;" in line else ";".join(line.split(";")[::-1]) for line in text.splitlines())
    ),
    "a column added": lambda text: lines(*(line if ":;" in line else f'"a; b";{line}' for line in text.splitlines())),
    "a workbook": lambda text: workbook([list(map(typed, line.split(";"))) for line in text.splitlines()]),
    "a workbook with each line in one cell": lambda text: workbook([[line] for line in text.splitlines()]),
}


@pytest.fixture(scope="module")
def clean():
    return {name: values(read(text, name)) for name, text in CLEAN.items()}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_in_every_form(clean, form):
    for name, text in CLEAN.items():
        batch = read(FORMS[form](text), name)
        assert (name, values(batch), batch.rejected) == (name, clean[name], [])


def test_the_clean_rows_are_the_right_ones(clean):
    assert clean["balance.csv"][0] == ["N", "2021-02-03 03:00", 1.234, 1234.5, 0, 0, 12345.678, -1234.25]
    assert clean["dispatch.csv"][0][:7] == ["Maranhão 4 P0", "2024-09-01 03:00", "Maranhão IV", "N", 7, 1.5, 65.447]
    assert clean["BRB_2016_MD.csv"] == [["BRB", "2016-02-29 16:00", 10, 2.5, 10, 20.5, 80, 1000.25, None]]


def test_a_semicolon_file_that_a_spreadsheet_split_at_its_decimal_commas():
    text = inmet(*(f"2020/01/01;{hour:02}00 UTC;970,5;971;25,1;60;130;5,5;{hour},5;" for hour in range(16)))
    assert values(read(split_at_commas(text))) == values(read(text))


LOAD = "id_subsistema;din_instante;val_cargaenergiamwmed"


@pytest.mark.parametrize(
    "rows",
    [
        ["N;01/02/2021;5.5", "N;02/02/2021;5.5"],
        ["N;13/02/2021;5.5", "N;02/14/2021;5.5", "N;03/02/2021;5.5"],
        ["N;2021-02-01;5.123", "N;2021-02-02;5.456"],
        ["N;2021-02-01;5,123", "N;2021-02-02;5000"],
        ["N;2021-02-01;5.123", "N;2021-02-02;5.5", "N;2021-02-03;5,5"],
        ["N;2021-02-01;5.123", "N;2021-02-02;1.005.500", "N;2021-02-03;0,00E+00"],
    ],
    ids=["early days", "both orders", "points", "commas", "both marks", "decimal points taken for thousands"],
)
def test_what_can_be_read_in_two_ways_is_refused(rows):
    assert "ambiguous" in refusal(lines(LOAD, *rows))


def test_the_month_in_the_name_settles_the_order_of_day_and_month():
    text = lines(DISPATCH_HEADER, dispatch_row("02/09/2024 01:00", "A", "1.5"))
    assert values(read(text, "GERACAO_TERMICA_DESPACHO-2_2024_09.csv"), "time") == [["2024-09-02 04:00"]]
    assert values(read(text, "GERACAO_TERMICA_DESPACHO-2_2024_02.csv"), "time") == [["2024-02-09 04:00"]]


def test_a_workbook_whose_decimal_points_were_dropped_is_refused_though_some_values_fit():
    outputs = [65447] * 12 + [3849] + [0] * 20
    rows = [dispatch_row("2024-09-01 00:00:00", f"Plant {place}", mw) for place, mw in enumerate(outputs)]
    assert "decimal marks" in refusal(FORMS["a workbook"](lines(DISPATCH_HEADER, *rows)))


def test_times_that_lost_their_hours_are_refused():
    rows = [f"N;;2021-02-{day};1;{hour};1;1;1;1" for day in (13, 14) for hour in range(24)]
    assert "lost their hours" in refusal(lines(BALANCE_HEADER, *rows))


def test_an_accent_far_into_a_large_file():
    rows = [
        dispatch_row(f"2024-09-{1 + n // 24:02} {n % 24:02}:00", unit, "1.5") for n in range(720) for unit in "ABCD"
    ]
    text = lines(DISPATCH_HEADER, *rows, dispatch_row("2024-09-01 00:00", "Azulão", "1.5"))
    for encoding in ("utf-8", "cp1252"):
        assert read(text.encode(encoding)).rows["unit"].iloc[-1] == "Azulão"


PLANTS = ["Maranhão", "Mauá 3", "Venécia", "Parnaíba", "Povoação", "TERMOCEARÁ", "Três Lagoas", "Óleo", "Serra"]


@given(st.lists(st.sampled_from(PLANTS), min_size=1, unique=True), st.sampled_from(["utf-8", "cp1252", "utf-16"]))
def test_accents_survive_each_encoding(units, encoding):
    text = lines(DISPATCH_HEADER, *(dispatch_row("2024-09-01 00:00", f"{unit} Sul", "1.5") for unit in units))
    assert read(text.encode(encoding)).rows["unit"].tolist() == [f"{unit} Sul" for unit in units]


def test_a_sheet_that_describes_the_columns_is_passed_over():
    data = [line.split(";") for line in CLEAN["balance.csv"].splitlines()]
    assert len(read(workbook([[name, "what it holds", "MW"] for name in data[0]], data)).rows) == 2
