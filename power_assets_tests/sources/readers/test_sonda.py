import pytest

from power_assets_tests.sources.readers.files import lines, listed, read, readings, refusal, values, zipped

FORMATTED_HEADER = [
    "id,year,jday,min,tp_sfc,humid,press,rain,ws10_avg,ws10_std,wd10_avg,wd10_std",
    ",,,,°C,%,mb,mm,m/s,m/s,deg,deg",
    ",,,,tmo,hgr,bar,plv,anm,anm2,anm,anm",
]
# Day 60 of 2016 is 29 February. Speeds of 1 and 3 and directions of 350° and 30° take turns.
FIRST_HOUR = ["2016-02-29 00:00", 10, 2, 10, 20.5, 80, 900.25, None]


def minutes(stamp=False, count=60):
    return lines(
        *(
            f"10;2016;60;{f'2016-02-29 00:{m:02}:00;' * stamp}{m};0;N/S;N/A;0;0;0;20.5;80;900.25;0;{1 + m % 2 * 2};"
            f"{30 if m % 2 else 350}"
            for m in range(count)
        )
    )


def flags(suspect):
    """The speed is suspect in the given minutes, and the last row is short."""
    rows = [
        f"10;2016;60;{m};0599;N/S;N/A;0599;0599;0599;0999;0009;0099;0999;{'0529' if m in suspect else '0999'};0999"
        for m in range(60)
    ]
    return lines(*rows[:-1], rows[-1].removesuffix(";0999"))


def formatted(*speeds, start=0):
    rows = (f"110,2016,60,{start + 10 * i},20.5,80,900.25,0,{speed},0,10,0" for i, speed in enumerate(speeds))
    return lines(*FORMATTED_HEADER, *rows)


@pytest.mark.parametrize("stamp", [False, True], ids=["16 columns", "17 columns"])
def test_minutes_become_an_hour_with_direction_as_a_vector(stamp):
    batch = read(minutes(stamp), "PTR1602ED.csv")
    assert (values(batch), batch.rejected) == ([["PTR", *FIRST_HOUR]], [])


def test_a_file_without_its_station_says_how_to_give_it():
    assert "--station" in refusal(minutes(), "old_2016.csv")
    assert values(read(minutes(), "old_2016.csv", station="sms"), "station") == [["SMS"]]


def test_a_name_of_another_month_is_refused():
    assert "period in its name" in refusal(minutes(), "PTR1603ED.csv")


def test_an_hour_needs_half_of_its_readings():
    assert len(read(minutes(count=30), "PTR1602ED.csv").rows) == 1
    assert len(read(minutes(count=29), "PTR1602ED.csv").rows) == 0


def test_the_formatted_layout_leaves_codes_and_negative_speeds_out_of_the_mean():
    batch = read(formatted(1, 3333.0, -5555, 2, -0.1, 3), "BRB_2016_02_MD_formatado.csv")
    assert values(batch) == [["BRB", *FIRST_HOUR]]
    assert ["impossible_reading", "wind_speed_ms", "-0.1"] in listed(batch)


def test_minutes_that_run_to_1440_mark_the_ends_of_intervals():
    batch = read(formatted(1, 2, 3, 4, 5, 6, start=1390), "BRB_2016_02_MD_formatado.csv")
    assert values(batch, "time", "wind_speed_ms") == [["2016-02-29 23:00", 3.5]]


def test_a_wind_tower_has_a_row_for_each_height():
    rows = (f"3;2016;60;29/02/2016 00:{m:02};{m};4.5;90;22.5;6.5;180;21.5" for m in range(0, 60, 10))
    assert values(read(lines(*rows), "TRI1602WD.csv")) == [
        ["TRI", "2016-02-29 00:00", 25, 4.5, 90, 22.5, None, None, None],
        ["TRI", "2016-02-29 00:00", 50, 6.5, 180, 21.5, None, None, None],
    ]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_dat_file_in_a_zip_with_flags_beside_its_values(separator):
    rows = [
        "ORN,Ourinhos,lat:-22.9,lon:-49.9",
        "acronym,timestamp,year,day,min,ws25_avg,ws25_avg_dqc,ws25_std,wd25_avg,wd25_avg_dqc,ws50_avg,ws50_avg_dqc",
        ",,,,,m/s,,m/s,deg,,m/s,",
        *(
            f"ORN,2016-02-29 00:{m:02}:00,2016,60,{m},3.5,,0.1,270,,{m / 10},{'0029' * (m == 50)}"
            for m in range(0, 60, 10)
        ),
    ]
    batch = read(zipped({"data.dat": lines(*rows).replace(",", separator)}), "download.zip")
    assert values(batch, "station", "height_m", "wind_speed_ms", "wind_direction_deg") == [
        ["ORN", 25, 3.5, 270],
        ["ORN", 50, 2, None],
    ]


def test_a_file_of_radiation_is_not_data():
    (reading,) = readings(lines("acronym,timestamp,year,day,min,glo_avg", "BRB,2016-02-29 00:00,2016,60,0,1.5"))
    assert reading.status == "not_data"


def test_flags_apply_whichever_file_comes_first():
    data, marks = {"PTR1602ED.csv": minutes()}, {"PTR1602ED_DQC.csv": flags(range(1, 60, 2))}
    alone = read(*marks.values(), *marks)
    assert alone.rows.empty
    batches = [
        read(*data.values(), *data, before=marks),
        read(*marks.values(), *marks, before=data),
        *(reading.batch for reading in readings(zipped(data | marks), "both.zip")),
    ]
    for batch in batches:
        assert values(batch, "wind_speed_ms", "wind_direction_deg") == [[1, 10]]
        assert listed(batch) == [["sonda_flag", "wind_speed_ms", "3.0"]]


def test_flags_that_come_later_withdraw_what_was_taken():
    without_zeros = flags(range(60)).replace(";0", ";").replace(";;", ";0;")
    batch = read(without_zeros, "PTR1602ED_DQC.csv", before={"PTR1602ED.csv": minutes()})
    assert values(batch, "wind_speed_ms") == [[None]]
    assert batch.withdrawn["wind_speed_ms"].tolist() == [True]


def test_flags_are_never_taken_for_readings():
    assert "_DQC" in refusal(flags([]), "PTR1602ED.csv")


def test_a_broken_flag_file_does_not_cost_the_data():
    assert len(read(minutes(), "PTR1602ED.csv", before={"PTR1602ED_DQC.csv": "PAR1 cut off"}).rows) == 1


def test_a_headerless_file_saved_again_with_a_title_and_notes():
    text = "Petrolina\r\n\r\n" + minutes(stamp=True).replace(".", ",").replace("\n", ";checked;\r\n")
    assert values(read(text, "Copy of PTR1602ED (1).csv")) == [["PTR", *FIRST_HOUR]]
