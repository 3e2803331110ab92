import json
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from toolkit.errors import Problem, Status, worst
from toolkit.parameters import Parameter
from toolkit.reports import annotations
from toolkit.verify.folders import verify_folder
from toolkit.verify.outputs import as_json, as_junit, remarks, table
from toolkit.verify.page import as_html
from toolkit.verify.results import Tuned, Verification

ODD = '<script>&"${x}" 100%, \x1b[31m\n::error::\u00e9'
SHOWN = '<script>&"${x}" 100%, \\x1b[31m\\n::error::\u00e9'
VERDICT = Verification(
    Path(ODD),
    (Problem(Path("a,b.gdshader"), ODD, "", 7, "pixels", (ODD,)),),
    tuned=(Tuned(Parameter("tint", "float", 0.5, ""), 0.5, float("inf"), in_range=False),),
    unemulated=(ODD,),
    notes=(ODD,),
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text.append(data)


def test_a_failure_outranks_every_other_status():
    lists = ([0], [0, 3], [3, 2], [3, 1, 2])
    assert [worst(list(Status)[number] for number in each).exit_status for each in lists] == [0, 3, 2, 1]


def test_users_text_starts_no_line_in_a_log():
    lines = "\n".join([*table([VERDICT]), *remarks([VERDICT])]).splitlines()
    assert not any(line.lstrip().startswith("::") or "\x1b" in line for line in lines)


def test_annotations_name_the_file_from_the_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    text = SHOWN.replace("%", "%25")
    head = f"::error file={tmp_path.name}/a%2Cb.gdshader,line=7,title=shaderkit pixels check::"
    assert list(annotations([VERDICT])) == [f"{head}{text}%0A{text}"]


def test_json_is_strict_and_keeps_text_whole():
    (folder,) = json.loads(as_json([VERDICT]), parse_constant=int)["folders"]
    assert folder["problems"][0]["message"] == ODD and folder["tuned"][0]["material"] == "Infinity"


def test_junit_counts_an_unjudged_folder_as_an_error():
    unjudged = replace(VERDICT, problems=(replace(VERDICT.problems[0], status=Status.UNJUDGED),))
    suite = ElementTree.fromstring(as_junit([VERDICT, unjudged, Verification(Path("fine"), ())])).find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case[0].tag for case in suite] == ["failure", "error", "system-out"]
    assert suite[0][0].get("message") == SHOWN


def test_users_text_stays_text_in_the_page():
    page = Page(as_html([VERDICT]))
    assert page.text.count(SHOWN) == 5 and "script" not in {tag for tag, _ in page.tags}


def test_the_page_carries_its_own_pictures(exported, edit):
    folder = exported("water-classic")
    edit(folder, r"0\.3 \* reflects", "0.31 * reflects")
    links = [link for _, found in Page(as_html([verify_folder(folder)])).tags if (link := found.get("src"))]
    data = (b64decode(link.removeprefix("data:image/png;base64,"), validate=True) for link in links)
    expected, actual, difference = (np.asarray(Image.open(BytesIO(png)), int) for png in data)
    assert 0 < np.abs(expected - actual).max() <= 3 and np.ptp(difference) > 100
