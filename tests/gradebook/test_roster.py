"""Reading the roster, however a spreadsheet saved it."""

from datetime import date, datetime, timedelta

import pytest
from grading_harness import InputError


@pytest.mark.parametrize(
    "text",
    [
        'id,name,track,extension\n007,"É, A",graduate,1.5\n8,B,,\n',
        "\ufeffID;Name;Track;Extension\r\n007;É, A;Graduate;1,5\r\n;;;\r\n8;B;undergraduate;\r\n",
        "STAT 301;;\n\n Student_ID ;Full name;Graduate;Extensions\n'007;É, A;yes;1,5 days\n8;B",
        "name\tid\textension\textension spread\ttrack\nÉ, A\t007\t9\t1.5\tgraduate\nB\t8\t9\t\t",
        'Student,ID,track,extension\n  Points Possible,,,\n"É, A",007,graduate,1.5\nB,8,,0\n',
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(harness, text):
    roster = harness.read_roster(text)
    fields = [(e.id, e.name, e.tracks, e.extension) for e in roster.entries.values()]
    assert fields == [("007", "É, A", ["graduate"], timedelta(days=1.5)), ("8", "B", [], None)]
    assert (roster.find_entry("7").id, roster.find_entry("008").id, roster.find_entry("9")) == (
        "007",
        "8",
        None,
    )


@pytest.mark.parametrize(
    ("text", "extension"),
    [
        ("2027-02-01", date(2027, 2, 1)),
        ("2027-02-01 17:00", datetime(2027, 2, 1, 17)),
        ("2027-02-01 9am", datetime(2027, 2, 1, 9)),
        ("20.01.2027", date(2027, 1, 20)),
        ("1/20/2027 5:00 PM", datetime(2027, 1, 20, 17)),
    ],
)
def test_an_extension_may_be_a_date(harness, text, extension):
    assert harness.read_roster(f"id,extension\na,{text}").find_entry("a").extension == extension


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nA", "an `id` column"),
        ("id,name\n1,A\n1,B", "line 3: 1 is already on line 2"),
        ("id,name\n,A", "line 2: this row has no id"),
        ("id\n1.23E+11", "rounded an id"),
        ("id,extension\n1,01/02/2027", "line 2: the extension '01/02/2027' is not clear"),
        ("id,extension\n1,46402", "not clear"),
        ("id,extension\n1,March", "not clear"),
        ("id,extension\n1,1/20/2027 0:00", "ends as that day begins"),
        ("id,extension\n1,1,5", "line 2: the row has 3 cells for 2 headings"),
        ("id,track\n1,grad", "Did you mean 'graduate'"),
        ("id,track\n1,gradaute", "Did you mean 'graduate'"),
        ("id,extention\n1,2", "Did you mean 'extension'"),
        ("id,name\n", "no students"),
        ("id,partner\n1,2", "'2' is not on the roster"),
        ("id,track,Track\n1,,", "two columns"),
        ('id,name\n1,"A\n2,B', "line 2: a quotation mark"),
        ("id,name\n1,É".encode("cp1252"), "CSV UTF-8"),
        ("id,name\n1,A".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_an_ambiguous_roster_is_refused_with_the_cause(harness, text, message):
    with pytest.raises(InputError, match=message):
        harness.read_roster(text)


def test_an_extension_column_that_is_not_used_gives_a_warning(harness):
    (warning,) = harness.read_roster("id,track,extension spraed\n1,graduate,2").warnings
    assert "'extension spraed'" in warning
    both = "id,track,extension other,extension spread\n1,graduate,2,"
    assert not harness.read_roster(both).warnings


def test_groups_read_the_same_from_a_data_frame(harness):
    roster = harness.read_roster("id,group\na,1\nb,1.0\nc,NaN\nd,NaN")
    assert [entry.partners for entry in roster.entries.values()] == [["b"], ["a"], [], []]
