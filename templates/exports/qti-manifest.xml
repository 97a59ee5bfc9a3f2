<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ quiz }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ quiz }}" type="imsqti_xmlv1p2"><file href="{{ quiz }}/{{ quiz }}.xml"/><dependency identifierref="{{ quiz }}_meta"/></resource>
<resource identifier="{{ quiz }}_meta" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ quiz }}/assessment_meta.xml"><file href="{{ quiz }}/assessment_meta.xml"/></resource>
{% for name in images %}
<resource identifier="{{ quiz }}_image{{ loop.index }}" type="webcontent" href="images/{{ name }}"><file href="images/{{ name }}"/></resource>
{% endfor %}
</resources>
</manifest>
