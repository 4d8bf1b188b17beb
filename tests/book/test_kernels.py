import json

import nbformat
import pytest
import zmq
from nbformat.v4 import new_code_cell, new_notebook

from mathlib.book.refresh import refresh

DESCRIBE_KERNEL = """
import json, psutil
app = get_ipython().kernel.parent
listening = [each for each in psutil.Process().net_connections() if each.status == "LISTEN"]
print(json.dumps({
    "encrypted": app.curve_secretkey is not None,
    "signed": bool(app.session.key),
    "addresses": sorted({each.laddr.ip for each in listening}),
}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("has_curve", [True, False])
def test_a_kernel_is_local_and_is_encrypted_or_says_that_it_is_not(has_curve, tmp_path, monkeypatch, capfd):
    if has_curve and not zmq.has("curve"):
        pytest.skip("this pyzmq has no CURVE")
    monkeypatch.setattr(zmq, "has", lambda feature: has_curve)
    path = tmp_path / "a.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(DESCRIBE_KERNEL)]), path)
    assert refresh([path]) == ""
    [output] = nbformat.read(path, 4).cells[0].outputs
    assert json.loads(output.text) == {"encrypted": has_curve, "signed": True, "addresses": ["127.0.0.1"]}
    warned = "without encryption" in capfd.readouterr().err
    assert warned == (not has_curve)
