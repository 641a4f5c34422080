"""The text of a document: plain text, Markdown, Word or PDF."""

import io
import shutil
import subprocess
import tempfile
import threading
import zipfile
from pathlib import Path

from greek_legal_code.errors import TooLargeError, UserError, first_line
from greek_legal_code.text.files import MB, SourceFile
from greek_legal_code.text.greek import restore_alpha

MAX_DOCUMENT_BYTES = 200 * MB
MAX_EXPANDED_BYTES = 500 * MB
DOCUMENT_SUFFIXES = (".txt", ".md", ".docx", ".doc", ".pdf")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1253", "iso8859_7"]
_CONVERTER_SECONDS = 300
_PDFIUM = threading.Lock()  # pdfium is not thread-safe, even across documents.


def read_document(file: SourceFile) -> str:
    """The text, with line ends as \\n. Offsets point into it, so most repair is left out."""
    if file.suffix not in (*DOCUMENT_SUFFIXES, ""):
        raise UserError(f"{file.name} is not a kind of document that can be read; give {', '.join(DOCUMENT_SUFFIXES)}.")
    read = {".docx": _read_docx, ".doc": _read_doc, ".pdf": _read_pdf}.get(file.suffix, decode)
    return restore_alpha(read(file.read(MAX_DOCUMENT_BYTES), file.name)).replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Legal text is full of dots, digits and symbols, which the default threshold takes for a wrong encoding.
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if best is None:
        raise UserError(f"{name} is not text in a Unicode or Greek encoding; save it as UTF-8.")
    return str(best)


def check_expansion(data: bytes, name: str) -> None:
    """Word and Excel files are zip archives, which can expand a thousandfold."""
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        if sum(info.file_size for info in zipped.infolist()) > MAX_EXPANDED_BYTES:
            raise TooLargeError(f"{name} expands to over {MAX_EXPANDED_BYTES // MB} MB; split it into smaller files.")


def _read_docx(data: bytes, name: str) -> str:
    import docx2txt

    try:
        check_expansion(data, name)
        # docx2txt opens each paragraph with two line ends.
        return str(docx2txt.process(io.BytesIO(data))).replace("\n\n", "\n")
    except UserError:
        raise
    except Exception as error:  # Zip, XML and missing-part errors share no base class.
        raise UserError(f"{name} is not a whole Word file ({first_line(error)}); save it again as .docx.") from error


def _read_doc(data: bytes, name: str) -> str:
    antiword, office = shutil.which("antiword"), shutil.which("soffice") or shutil.which("libreoffice")
    if not (antiword or office):
        raise UserError(f"{name} needs a converter for .doc; install antiword or LibreOffice, or save as .docx.")
    with tempfile.TemporaryDirectory() as scratch:
        source, text = Path(scratch, "document.doc"), Path(scratch, "document.txt")
        source.write_bytes(data)
        if antiword and (done := _convert([antiword, "-m", "UTF-8.txt", "-w", "0", str(source)])):
            return done.decode("utf-8", "replace")
        if office:
            # Its own profile keeps it apart from a running LibreOffice; the filter stops it guessing other formats.
            profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
            formats = ["--infilter=MS Word 97", "--convert-to", "txt:Text (encoded):UTF8"]
            _convert([office, profile, "--headless", *formats, "--outdir", scratch, str(source)])
        if text.exists():
            return text.read_text("utf-8-sig")
    raise UserError(f"{name} could not be converted as a Word 97 file; save it as .docx.")


def _convert(command: list[str]) -> bytes | None:
    try:
        return subprocess.run(command, capture_output=True, timeout=_CONVERTER_SECONDS, check=True).stdout
    except subprocess.SubprocessError:
        return None


def _read_pdf(data: bytes, name: str) -> str:
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            pages = []
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except pypdfium2.PdfiumError as error:
        raise UserError(
            f"{name} cannot be opened as a PDF ({first_line(error)}); give a whole, unlocked copy."
        ) from error
    text = "\n".join(pages).replace("\ufffe", "")  # pdfium's mark for a hyphen at a line's end
    # A scan can still carry a bar code or a stamp as text.
    if sum(map(str.isalpha, text[: 1000 * len(pages)])) < 20 * len(pages) or not pages:
        raise UserError(f"{name} is a scan with no text in it; run OCR on it first.")
    return text
