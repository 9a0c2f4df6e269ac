import pytest

from semsync_plugin import SemsyncError
from semsync_plugin.evaluation import truth

PATHS = ["anna/1.jpg", "anna/2.jpg", "Zoë/day/3.jpg", "loose.jpg"]
PLAIN = "path,offset_s,subevent\nanna,0,\nZoë,-4350.5,dance\nanna/1.jpg,,vows\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "truth.csv").write_bytes(text.encode(encoding))
        return truth.read(tmp_path / "truth.csv", PATHS)

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        "sep=;\n" + PLAIN.replace(",", ";").replace("0.5", "0,5"),
        "Our wedding,,\n\n" + PLAIN + ",,\n\n",
        PLAIN.replace("path,offset_s,subevent", "Path,Offset (s),Sub-event"),
        PLAIN.replace("-4350.5", "−1:12:30.5"),
        PLAIN.replace("-4350.5", "-4 350.5 s").replace("vows", "Vows."),
        PLAIN.replace("-4350.5", "-4.3505E+03"),
        PLAIN.replace("anna/", ".\\Anna\\").replace("Zoë", "Zoe\u0308/"),
        "note,subevent,path,offset_s\nphone,,anna,0\n,Dance,Zoë,-4350.5\n,vows,anna/1.jpg\n",
        PLAIN + PLAIN,
        *(PLAIN.replace("-4350.5", f'"{cell}"') for cell in ("-4,350.5", "-4.350,5", "(4,350.50)", "4350.5-")),
    ],
)
def test_is_read_alike_however_it_was_saved(read, text):
    assert read(text) == truth.Truth(
        {"anna/1.jpg": 0, "anna/2.jpg": 0, "Zoë/day/3.jpg": -4350.5}, {"anna/1.jpg": "vows", "Zoë/day/3.jpg": "dance"}
    )


def test_the_nearest_row_wins(read):
    found = read("path,offset_s\nanna/2.jpg,3\nanna,2\n.,1\n").offsets_s
    assert found == {"anna/1.jpg": 2, "anna/2.jpg": 3, "Zoë/day/3.jpg": 1, "loose.jpg": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header line"),
        ("path,offset_s\n", "gives no offset and no sub-event"),
        ("path,offset_s,offset\nanna,1,2\n", "two columns named offset_s"),
        ("path,offset_s\nben,1\n", 'line 2: the event has no photo or folder "ben"'),
        ("path,offset_s\n,1\n", "line 2: the path is empty"),
        ("path,offset_s\nanna,1\nanna,2\n", "line 3: an earlier line"),
        ("path,offset_s\nanna,1,5\n", "more cells than columns"),
        ("path,offset_s\nanna,nan\n", '"nan" is no offset'),
        ('path,offset_s\nanna,"1,234,5"\n', "is no offset"),
        ("path,offset_s\nanna,(-5)\n", "is no offset"),
        ("path,offset_s\nanna,1:30\n", "H:MM:SS"),
        ("path;offset_s\nanna;3.600\n", "Write 3600 or 3.6000"),
        ('path,offset_s\nanna,"-3,600"\n', "Write -3600 or -3,6000"),
    ],
)
def test_doubtful_input_is_refused_with_its_cause(read, text, message):
    with pytest.raises(SemsyncError, match=message):
        read(text)


def test_other_encodings_and_missing_files_are_refused(read, tmp_path):
    with pytest.raises(SemsyncError, match="CSV UTF-8"):
        read(PLAIN, "cp1252")
    with pytest.raises(SemsyncError, match="Cannot read"):
        truth.read(tmp_path / "none.csv", PATHS)
