<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>{{ campaign }}</title>
<id>{{ id }}</id>
<link href="{{ base_url }}"/>
<link rel="self" href="{{ base_url }}feed.xml"/>
<updated>{{ (entries|map(attribute="post.edited")|max).isoformat() }}</updated>
<author><name>{{ campaign }}</name></author>
{% for session in entries %}
<entry>
<title>{{ session.post.label }}</title>
<id>{{ id }}{{ session.page }}</id>
<link href="{{ base_url }}{{ session.page }}"/>
<published>{{ session.post.played.isoformat() }}</published>
<updated>{{ session.post.edited.isoformat() }}</updated>
<summary>{{ session.excerpt }}</summary>
<content type="html" xml:base="{{ base_url }}{{ session.page }}">{{ session.for_feed|forceescape }}</content>
</entry>
{% endfor %}
</feed>
