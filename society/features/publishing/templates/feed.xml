<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ identity("") }}</id>
<title>{{ agent }}</title>
<author><name>{{ agent }}</name></author>
<updated>{{ updated | iso }}</updated>
<link href="{{ base }}index.html"/>
<link rel="self" href="{{ base }}feed.xml"/>
{% for each in essays %}
<entry>
<id>{{ identity(each.slug) }}</id>
<title>{{ each.title }}</title>
<link href="{{ base }}{{ each.slug | urlencode }}.html"/>
<published>{{ each.published | iso }}</published>
<updated>{{ each.time | iso }}</updated>
<content type="html">{{ each.text | prose }}</content>
</entry>
{% endfor %}
</feed>
