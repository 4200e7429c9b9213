import pytest

import netogeny as ng
from netogeny.core import limits

VERSION_2 = {
    "own": "0::/pod/job",
    "pod/job/memory.max": "max",
    "pod/memory.max": "300000000",
    "pod/memory.current": "250000000",
    "pod/memory.stat": "anon 5\ninactive_file 150000000",
}
# A container sees its own group as the root, under the host's name for it.
VERSION_1 = {
    "own": "5:cpu:/x\n4:memory:/docker/abc",
    "memory/memory.limit_in_bytes": "300000000",
    "memory/memory.usage_in_bytes": "100000000",
    "memory/memory.stat": "total_inactive_file 0",
}


@pytest.mark.parametrize("files", [VERSION_2, VERSION_1])
def test_a_job_past_a_containers_quota_is_refused(files, tmp_path, monkeypatch):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(limits, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    assert limits.free_memory() == 200_000_000
    with pytest.raises(ng.TooLargeError, match=r"0\.2 GB is free"):
        ng.BarabasiAlbert(10**7, 2).sample()
