from rdr.document import Document, Entity, Relation, Sentence


def doc(person, body, *, title="董事长", date=None, id=None, former=False, hedged=False, score=0.9):
    """A sentence that makes `person` the chief of `body`."""
    text = body + title + person
    subject, object = Entity(len(text) - len(person), len(text), "nr", person), Entity(0, len(body), "nt", body)
    relation = Relation(subject, object, "chief", title, former, hedged, score)
    return Document(text, id, (object, subject), (relation,), (Sentence(0, len(text)),), date and {"date": date})
