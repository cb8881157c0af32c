# The next apply removes from state the imported keys that the configuration lacks, and leaves them in the store.
# If others write to the store too, import only the keys that start with a prefix of yours.
terraform import fastly_kvstore_items.pages STORE_ID/PREFIX

# Import every key of the store.
terraform import fastly_kvstore_items.pages STORE_ID
