from power_assets_tests.sources.readers.files import inmet, listed, read, readings, refusal, values, zipped

ROW = "2020/01/01;0300 UTC;970,5;971;25,1;60;130;5,5;,8;"


def name(station, year=2020):
    return f"INMET_NE_RN_{station}_SERRA_01-01-{year}_A_31-12-{year}.CSV"


def test_the_layout_from_2019():
    batch = read(inmet(ROW, "2020/01/01;0400 UTC;;;;;;;;").encode("latin-1"))
    assert values(batch) == [["A001", "2020-01-01 03:00", 10, 0.8, 130, 25.1, 60, 970.5, 5.5]]
    assert (batch.edition, batch.rejected) == ("A001 2020", [])


def test_the_layout_to_2018_with_its_code_for_missing():
    text = inmet("2016-10-16;03:00;1001;1002;-9999;70;90;4;2,5;", header="DATA (YYYY-MM-DD);HORA (UTC)")
    batch = read(text.encode("latin-1"))
    assert values(batch) == [["A001", "2016-10-16 03:00", 10, 2.5, 90, None, 70, 1001, 4]]
    assert listed(batch) == [["missing_value", "temperature_c", "-9999.0"]]


def test_a_station_that_was_silent_all_year_loads_with_a_note():
    batch = read(inmet("2020/01/01;0000 UTC;;;;;;;;", "2020/01/01;0100 UTC"))
    assert (len(batch.rows), batch.rejected, batch.notes) == (0, [], ["It holds no readings."])


def test_an_impossible_reading_costs_only_itself():
    batch = read(inmet(ROW.replace(";60;", ";108;")))
    assert values(batch, "wind_speed_ms", "humidity_pct") == [[0.8, None]]
    assert listed(batch) == [["impossible_reading", "humidity_pct", "108.0"]]


def test_a_broken_anemometer_is_one_sensor_though_it_gives_two_columns():
    rows = [f"2020/01/01;{hour:02}00 UTC;970;971;{20 + hour};60;130;999;999;" for hour in range(15)]
    assert values(read(inmet(*rows)), "wind_speed_ms", "gust_ms", "temperature_c")[0] == [None, None, 20]


def test_a_file_whose_decimal_commas_were_dropped_is_refused():
    rows = [f"2020/01/01;{hour:02}00 UTC;9705;9710;251;60;130;55;{20 + hour};" for hour in range(24)]
    assert "decimal marks" in refusal(inmet(*rows))


def test_a_name_that_contradicts_the_content():
    assert "A002" in refusal(inmet(ROW), name("A002"))
    assert "2021" in refusal(inmet(ROW), name("A001", 2021))


def test_a_yearly_archive_gives_the_stations_asked_for():
    archive = zipped({f"2020/{name(code)}": inmet(ROW, station=code) for code in ("A001", "A002", "A003")})
    assert [each.batch.edition for each in readings(archive, "2020.zip")] == ["A001 2020", "A002 2020", "A003 2020"]
    assert read(archive, "2020.zip", stations=["a002"]).edition == "A002 2020"
    (none,) = readings(archive, "2020.zip", stations=["A999"])
    assert (none.status, "A999" in none.message) == ("not_data", True)
