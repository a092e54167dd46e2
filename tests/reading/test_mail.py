from email.message import EmailMessage

import pytest

from bot.reading.files import read_bytes

BODY = "The café opens on Friday."


def mail(body=BODY, subject="Café", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.com>", subject
    message.set_content(body, **options)
    return message


def text_of(message):
    return read_bytes(message.as_bytes(), "a.eml")


def expected(body=BODY, subject="Café"):
    return f"From: Zoë <z@example.com>\nSubject: {subject}\n\n{body}"


@pytest.mark.parametrize(("subtype", "body"), [("plain", BODY), ("html", f"<div>{BODY}</div>")])
def test_mail_is_decoded_and_names_what_it_left_unread(subtype, body):
    message = mail(body, subtype=subtype, charset="iso-8859-1", cte="base64")
    message.add_attachment(b"x", "application", "pdf", filename="menu.pdf")
    assert text_of(message) == expected() + "\n\n[Not read: the attachment menu.pdf.]"


@pytest.mark.parametrize(
    ("label", "codec"), [("iso-8859-1", "cp1252"), ("us-ascii", "utf-8"), ("unknown-8bit", "utf-8")]
)
def test_a_wrong_or_narrow_label_keeps_the_euro(label, codec):
    source = (
        f"Subject: =?iso-8859-1?q?=805?=\nContent-Type: text/plain; charset={label}\n\nIt is €5."
    )
    assert read_bytes(source.encode(codec), "a.eml") == "Subject: €5\n\nIt is €5."


@pytest.mark.parametrize(
    ("plain", "chosen"),
    [("The café\n  opens soon.", "The café\n  opens soon."), ("Online.", BODY), ("", BODY)],
)
def test_the_plain_form_is_read_unless_it_is_a_stub(plain, chosen):
    message = mail(plain)
    message.add_alternative(f"<p>{BODY}</p>", subtype="html")
    assert text_of(message) == expected(chosen)


def test_a_forwarded_message_follows_with_its_own_headers():
    message = mail("See below.", "Fwd")
    message.add_attachment(mail())
    assert text_of(message) == f"{expected('See below.', 'Fwd')}\n\n---\n\n{expected()}"


def test_padding_at_the_ends_of_lines_is_ignored():
    source = b"Content-Transfer-Encoding: quoted-printable \r\n \r\nA 14-m=  \r\nile path."
    assert read_bytes(source, "a.eml") == "A 14-mile path."


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_any_line_end_gives_the_same_mail(end):
    assert read_bytes(mail(BODY).as_bytes().replace(b"\n", end), "a.eml") == expected()


def test_a_mailbox_is_split_at_its_envelopes_only():
    envelope = b"From z@example.com Mon Mar  2 10:00:00 2026\n"
    box = b"\n".join(
        envelope + mail(b).as_bytes() for b in ("Hi.\n\nFrom May on.\n>From June.", BODY)
    )
    first = expected("Hi.\n\nFrom May on.\nFrom June.")
    assert read_bytes(box, "a.mbox") == f"{first}\n\n---\n\n{expected()}"


def test_a_saved_page_is_read_as_the_page_alone():
    message = mail(f"<nav>Home</nav><h1>News</h1><p>{BODY}", subtype="html")
    message.add_related(b"x", "image", "png")
    assert read_bytes(message.as_bytes(), "a.mht") == f"# News\n\n{BODY}"


@pytest.mark.parametrize(
    ("options", "source", "body"),
    [
        (
            "",
            "We meet on \nFriday.\nBring cups.\n-- \nAl",
            "We meet on Friday.\nBring cups.\n--\nAl",
        ),
        ("; DelSp=Yes", "We meet on Fri \nday at  \nsix.", "We meet on Friday at six."),
        ("", ">> Is it \n>> on? \n> It \n> is.\n From six.", ">> Is it on?\n> It is.\nFrom six."),
    ],
)
def test_flowed_lines_are_joined(options, source, body):
    source = f"Content-Type: text/plain; format=flowed{options}\n\n{source}".replace("\n", "\r\n")
    assert read_bytes(source.encode(), "a.eml") == body
