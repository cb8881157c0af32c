# An import leaves the value as it is at Fastly. To send value_wo, set value_wo_version to 2 afterwards.
terraform import fastly_service_private_dictionary_item.token SERVICE_ID/DICTIONARY_ID/KEY
