"""One paper, as each database exports it."""

import csv
import io
import json

TITLE = "Caffeine and sleep in nurses: a café trial"
BACKGROUND = "Caffeine is thought to improve sleep in some nurses."
RESULTS = "Caffeine shortened sleep by 41 minutes (p<0.05) in 50% of nurses."
ABSTRACT = f"BACKGROUND: {BACKGROUND} RESULTS: {RESULTS} © 2021 The Authors."
METADATA = {
    "authors": ["Müller, Anna", "van der Berg, J."],
    "year": 2021,
    "journal": "Sleep",
    "doi": "10.1000/s_1",
    "pmid": "123",
}
ROW = {
    "Title": TITLE,
    "Authors": "Müller, Anna; van der Berg, J.",
    "Publication Year": "2021",
    "Journal": "Sleep",
    "Abstract Note": ABSTRACT,
    "DOI": "https://doi.org/10.1000/s_1",
    "PMID": "123",
}


def table(*rows, delimiter=","):
    writer = csv.DictWriter(
        text := io.StringIO(), rows[0], delimiter=delimiter, lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def ris(title, abstract="", year=2021, author="Okafor, A.", doi=""):
    tags = {"TY": "JOUR", "TI": title, "AU": author, "PY": year, "AB": abstract, "DO": doi}
    return "".join(f"{tag}  - {value}\n" for tag, value in tags.items() if value) + "ER  - \n\n"


_ESCAPED = RESULTS.replace("<", "&lt;")
EXPORTS = {
    "ris": f"""1.
TY  - JOUR
T1  - {TITLE}
A1  - Müller, Anna
A1  - van der Berg, J.
Y1  - 2021//
JO  - Sleep
N2  - BACKGROUND: {BACKGROUND}
RESULTS: {RESULTS}
DO  - 10.1000/s_1
C2  - 123
ER  -
""",
    "medline": f"""
PMID- 123
DP  - 2021 Jan
TI  - Caffeine and sleep in nurses:
      a café trial
LID - 10.1000/s_1 [doi]
AB  - BACKGROUND: {BACKGROUND} RESULTS:
      {RESULTS}
FAU - Müller, Anna
AU  - Müller A
FAU - van der Berg, J.
JT  - Sleep
""",
    "endnote": f"""%0 Journal Article
%A Müller, Anna
%A van der Berg, J.
%T {TITLE}
%J Sleep
%D 2021
%X {ABSTRACT}
%R 10.1000/s_1
%U https://pubmed.ncbi.nlm.nih.gov/123/
""",
    "web of science": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AF Müller, Anna
   van der Berg, J.
TI {TITLE}
SO Sleep
AB {ABSTRACT}
PY 2021
DI 10.1000/s_1
PM 123
ER
""",
    "bibtex": rf"""% Encoding: UTF-8
@string{{s = "Sleep"}}
@Article{{key,
  Author = {{M{{\"u}}ller, Anna and J. van der Berg}},
  title = {{{{Caffeine}} and sleep in nurses: a caf\'e trial}},
  journal = s, year = 2021, doi = {{10.1000/s\_1}}, pmid = "123",
  abstract = {{{{BACKGROUND}}: {BACKGROUND} RESULTS: {RESULTS}}}
}}""",
    "pubmed": f"""<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>123</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2021 Jan-Feb</MedlineDate></PubDate></JournalIssue>
<Title>Sleep</Title></Journal>
<ArticleTitle>Caffeine and <i>sleep</i> in nurses: a caf&eacute; trial</ArticleTitle>
<Abstract><AbstractText Label="BACKGROUND">{BACKGROUND}</AbstractText>
<AbstractText Label="RESULTS">{_ESCAPED}</AbstractText></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Anna</ForeName></Author>
<Author><LastName>van der Berg</LastName><Initials>J.</Initials></Author></AuthorList>
</Article></MedlineCitation><PubmedData>
<ReferenceList><ArticleIdList><ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList>
</ReferenceList>
<ArticleIdList><ArticleId IdType="doi">10.1000/s_1</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle></PubmedArticleSet>""",
    "jats": f"""<article><front><journal-meta><journal-title>Sleep</journal-title></journal-meta>
<article-meta><article-id pub-id-type="pmid">123</article-id>
<article-id pub-id-type="doi">10.1000/s_1</article-id>
<title-group><article-title>{TITLE}</article-title></title-group><contrib-group>
<contrib><name><surname>Müller</surname><given-names>Anna</given-names></name></contrib>
<contrib><name><surname>van der Berg</surname><given-names>J.</given-names></name></contrib>
</contrib-group><pub-date><year>2021</year></pub-date></article-meta></front><body>
<sec><title>Background</title><p>{BACKGROUND}</p></sec>
<sec><label>2</label><title>Results</title><p>{_ESCAPED}<fig><caption><p>Hours slept by all.</p>
</caption></fig></p></sec></body><back><ref-list><ref>Sleep is good.</ref></ref-list></back>
</article>""",
    "csv": table(ROW),
    "tsv": table(ROW, delimiter="\t"),
    "excel": "Search: title, abstract;;\n;;\n" + table(ROW, delimiter=";") + ";;;\n",
    "json lines": json.dumps(ROW | {"Authors": METADATA["authors"], "Publication Year": 2021}),
}
