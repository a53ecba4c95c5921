<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ campaign }}</title>
<id>{{ base_url }}</id>
<link href="{{ base_url }}"/>
<link rel="self" href="{{ base_url }}feed.xml"/>
<updated>{{ (index.sessions|map(attribute="post.played")|max).isoformat() }}</updated>
<author><name>{{ campaign }}</name></author>
{% for card, body in entries %}
<entry>
<title>{{ card.post.label }}</title>
<id>{{ base_url }}{{ card.page }}</id>
<link href="{{ base_url }}{{ card.page }}"/>
<updated>{{ card.post.played.isoformat() }}</updated>
<summary>{{ card.excerpt }}</summary>
<content type="html" xml:base="{{ base_url }}{{ card.page }}">{{ body|forceescape }}</content>
</entry>
{% endfor %}
</feed>
