"""Outlook's MSG files, written here in the simplest form that their container allows."""

import struct

from bot.reading.files import read_bytes

SECTOR, LEAST = 512, 4096  # a shorter stream would belong in the container's mini stream
FREE, END, TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def container(streams):
    """Each stream is a sibling of the next, and is of `LEAST` bytes."""
    count = LEAST // SECTOR
    entries = [("Root Entry", 5, FREE, 1, END, 0)]
    for n, name in enumerate(streams):
        entries.append(
            (name, 2, n + 2 if n + 1 < len(streams) else FREE, FREE, 1 + count * (n + 1), LEAST)
        )
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest
        )
        for name, kind, *rest in entries
    )
    chains = [n + 1 if n % count else END for n in range(1, 1 + count * (len(streams) + 1))]
    table = struct.pack(f"<{len(chains) + 1}I", TABLE, *chains).ljust(SECTOR, b"\xff")
    header = struct.pack(
        "<8s16xHHHHH10xII4xIIIIII",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        1,
        LEAST,
        END,
        0,
        END,
        0,
        0,
    )
    return b"".join(
        [header.ljust(SECTOR, b"\xff"), table, directory.ljust(LEAST, b"\0"), *streams.values()]
    )


def message(properties):
    streams = {
        f"__substg1.0_{key:04X}001F": text.ljust(LEAST // 2).encode("utf-16-le")
        for key, text in properties.items()
    }
    index = b"".join(struct.pack("<HHIQ", 0x1F, key, 6, LEAST) for key in properties)
    return container(
        {"__properties_version1.0": (bytes(32) + index).ljust(LEAST, b"\0"), **streams}
    )


def test_a_message_reads_as_a_mail_does():
    data = message({0x0037: "Café rent", 0x0042: "Iris Pen", 0x1000: "It is £950.\r\n\r\nIris"})
    assert (
        read_bytes(data, "download") == "From: Iris Pen\nSubject: Café rent\n\nIt is £950.\n\nIris"
    )


def test_its_html_shows_what_is_struck():
    data = message({0x0037: "Rent", 0x1000: "Pay 90 95.", 0x1013: "<p>Pay <s>90</s> 95.</p>"})
    assert read_bytes(data, "a.msg") == "Subject: Rent\n\nPay ~~90~~ 95."
