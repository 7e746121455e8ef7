/* Bones are found by name in the common schemes. */
#include "support/rig.h"

#include <stdio.h>

enum { MAX_JOINTS = 128, NAME_SIZE = 48 };

/*
 * Branches are parted by "; " and their joints by ",". A branch begins with its parent's name, or
 * with "-" for none. One with a % is made once for each side. A joint that is a bone is followed by
 * "=" and the bone's name, without its side.
 */
typedef struct scheme {
    const char *sides[2];
    const char *branches;
} scheme;

static const scheme schemes[] = {
    /* Mixamo */
    {{"Left", "Right"},
     "-,Armature,mixamorig:Hips=hips,mixamorig:Spine,mixamorig:Spine1,mixamorig:Spine2=chest,"
     "mixamorig:Neck,mixamorig:Head=head,mixamorig:HeadTop_End; "
     "mixamorig:Spine2,mixamorig:%Shoulder=shoulder,mixamorig:%Arm=upper_arm,"
     "mixamorig:%ForeArm=lower_arm,mixamorig:%Hand=hand,mixamorig:%HandPinky1=little_1,"
     "mixamorig:%HandPinky2=little_2,mixamorig:%HandPinky3=little_3,mixamorig:%HandPinky4; "
     "mixamorig:Hips,mixamorig:%UpLeg=upper_leg,mixamorig:%Leg=lower_leg,mixamorig:%Foot=foot,"
     "mixamorig:%ToeBase=toes,mixamorig:%Toe_End"},
    /* Unreal */
    {{"l", "r"},
     "-,root,ik_foot_root; ik_foot_root,ik_foot_%; root,pelvis=hips,spine_01,spine_02,spine_03,"
     "spine_04,spine_05=chest,neck_01,neck_02,head=head; "
     "spine_05,clavicle_%=shoulder,upperarm_%=upper_arm,upperarm_twist_01_%; "
     "upperarm_%,lowerarm_%=lower_arm,wrist_inner_%; "
     "lowerarm_%,hand_%=hand,index_metacarpal_%,index_01_%=index_1,index_02_%=index_2; "
     "pelvis,thigh_%=upper_leg,thigh_twist_01_%; thigh_%,calf_%=lower_leg,foot_%=foot,ankle_fwd_%; "
     "foot_%,ball_%=toes"},
    /* Rigify's metarig */
    {{"L", "R"},
     "-,metarig,spine=hips,spine.001,spine.002,spine.003=chest,spine.004,spine.005,spine.006=head; "
     "spine.003,shoulder.%=shoulder,upper_arm.%=upper_arm,forearm.%=lower_arm,hand.%=hand,"
     "palm.01.%,f_index.01.%=index_1,f_index.02.%=index_2; spine,pelvis.%; "
     "spine,thigh.%=upper_leg,shin.%=lower_leg,foot.%=foot,heel.02.%; foot.%,toe.%=toes"},
    /* Rigify, generated */
    {{"L", "R"},
     "-,root,torso,hips; torso,chest,neck,head; torso,ORG-spine,ORG-spine.003; "
     "ORG-spine,thigh_fk.%,shin_fk.%,foot_fk.%; ORG-spine,ORG-thigh.%,ORG-shin.%,ORG-foot.%; "
     "root,DEF-spine=hips,DEF-spine.001,DEF-spine.002,DEF-spine.003=chest,DEF-spine.004,"
     "DEF-spine.005,DEF-spine.006=head; ORG-spine.003,DEF-shoulder.%=shoulder; "
     "ORG-spine.003,ORG-shoulder.%,DEF-upper_arm.%=upper_arm,DEF-upper_arm.%.001,"
     "DEF-forearm.%=lower_arm,DEF-forearm.%.001,DEF-hand.%=hand; "
     "ORG-spine,DEF-thigh.%=upper_leg,DEF-thigh.%.001,DEF-shin.%=lower_leg,DEF-shin.%.001,"
     "DEF-foot.%=foot,DEF-toe.%=toes"},
    /* CMU */
    {{"Left", "Right"},
     "-,Hips=hips,LowerBack,Spine,Spine1=chest,Neck,Neck1,Head=head; "
     "Hips,%HipJoint,%UpLeg=upper_leg,%Leg=lower_leg,%Foot=foot,%ToeBase=toes; "
     "Spine1,%Shoulder=shoulder,%Arm=upper_arm,%ForeArm=lower_arm,%Hand=hand,%FingerBase,"
     "%HandIndex1=index_1"},
    /* CMU's own ASF */
    {{"l", "r"},
     "-,root=hips,lowerback,upperback,thorax=chest,lowerneck,upperneck,head=head; "
     "root,%hipjoint,%femur=upper_leg,%tibia=lower_leg,%foot=foot,%toes=toes; "
     "thorax,%clavicle=shoulder,%humerus=upper_arm,%radius=lower_arm,%wrist,%hand=hand"},
    /* VRM's own names */
    {{"left", "right"},
     "-,hips=hips,spine,chest,upperChest=chest,neck,head=head; "
     "upperChest,%Shoulder=shoulder,%UpperArm=upper_arm,%LowerArm=lower_arm,%Hand=hand,"
     "%ThumbMetacarpal=thumb_1,%ThumbProximal=thumb_2,%ThumbDistal=thumb_3; "
     "hips,%UpperLeg=upper_leg,%LowerLeg=lower_leg,%Foot=foot,%Toes=toes"},
    /* VRM from VRoid */
    {{"L", "R"},
     "-,Root,J_Bip_C_Hips=hips,J_Bip_C_Spine,J_Bip_C_Chest=chest,J_Bip_C_Neck,J_Bip_C_Head=head; "
     "J_Bip_C_Chest,J_Bip_%_Shoulder=shoulder,J_Bip_%_UpperArm=upper_arm,"
     "J_Bip_%_LowerArm=lower_arm,J_Bip_%_Hand=hand,J_Bip_%_Little1=little_1; "
     "J_Bip_C_Hips,J_Bip_%_UpperLeg=upper_leg,J_Bip_%_LowerLeg=lower_leg,J_Bip_%_Foot=foot,"
     "J_Bip_%_ToeBase=toes"},
    /* KayKit */
    {{"l", "r"},
     "-,Rig,root,hips=hips,spine,chest=chest,head=head; root,kneeIK.%; root,IK-foot.%; "
     "chest,upperarm.%=upper_arm,lowerarm.%=lower_arm,wrist.%,hand.%=hand,handslot.%; "
     "hips,upperleg.%=upper_leg,lowerleg.%=lower_leg,foot.%=foot,toes.%=toes"},
    /* 3ds Max Biped */
    {{"L", "R"},
     "-,Bip01,Bip01 Pelvis=hips,Bip01 Spine,Bip01 Spine1=chest,Bip01 Neck,Bip01 Head=head; "
     "Bip01 Spine,Bip01 % Thigh=upper_leg,Bip01 % Calf=lower_leg,Bip01 % Foot=foot,"
     "Bip01 % Toe0=toes; Bip01 Neck,Bip01 % Clavicle=shoulder,Bip01 % UpperArm=upper_arm,"
     "Bip01 % Forearm=lower_arm,Bip01 % Hand=hand,Bip01 % Finger0=thumb_1,Bip01 % Finger01=thumb_2;"
     " Bip01 % Hand,Bip01 % Finger2=middle_1,Bip01 % Finger21=middle_2,Bip01 % Finger2Nub"},
    /* Named after joints, in capitals */
    {{"LEFT", "RIGHT"},
     "-,HIPS=hips,CHEST,CHEST2=chest,NECK,HEAD=head; "
     "CHEST2,%COLLAR=shoulder,%SHOULDER=upper_arm,%ELBOW=lower_arm,%WRIST=hand; "
     "HIPS,%HIP=upper_leg,%KNEE=lower_leg,%ANKLE=foot,%FOOT=toes"},
    /* Numbered */
    {{"L", "R"},
     "-,torso_joint_1=hips,torso_joint_2=chest,neck_joint_1,neck_joint_2=head; "
     "torso_joint_2,arm_joint_%_1=upper_arm,arm_joint_%_2=lower_arm,arm_joint_%_3=hand; "
     "torso_joint_1,hip_%,leg_joint_%_1=upper_leg,leg_joint_%_2=lower_leg,leg_joint_%_3=foot,"
     "leg_joint_%_5=toes"},
    /* Feet on IK controls, and meshes named after parts */
    {{"L", "R"},
     "-,Arm.%; -,Bone; Bone,Foot.%=foot,Foot.%_end; Bone,Body=hips,Hips,Torso=chest,Head=head; "
     "Torso,UpperArm.%=upper_arm,LowerArm.%=lower_arm,Palm.%=hand,MiddleHand.%; "
     "Body,UpperLeg.%=upper_leg,LowerLeg.%=lower_leg; -,Hand.%"},
};

typedef struct built {
    char names[MAX_JOINTS][NAME_SIZE];
    ulna_joint joints[MAX_JOINTS];
    uint32_t count;
    ulna_humanoid expected;
} built;

static void expect(built *rig, const char *side, const char *name) {
    char full[NAME_SIZE];
    snprintf(full, sizeof full, "%s%s", side, name);
    uint32_t bone = 0;
    while (strcmp(ulna_bone_name(bone), full) != 0) {
        assert_in_range(++bone, 0, ULNA_BONE_COUNT - 1);
    }
    rig->expected.joints[bone] = rig->count;
}

static void add_branch(built *rig, const char *branch, const char *spelt, const char *side) {
    char text[512] = "";
    for (size_t length = 0; *branch && *branch != ';'; branch++) {
        length += (size_t)snprintf(text + length, sizeof text - length, "%s",
                                   *branch == '%' ? spelt : (char[]){*branch, 0});
    }
    char *rest;
    const char *above = strtok_r(text, ",", &rest);
    uint32_t parent = ULNA_NONE;
    for (uint32_t i = 0; i < rig->count; i++) {
        parent = strcmp(rig->names[i], above) == 0 ? i : parent;
    }
    assert_true(parent != ULNA_NONE || *above == '-');
    for (char *name = strtok_r(NULL, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        char *bone = strchr(name, '=');
        if (bone) {
            *bone = '\0';
            expect(rig, side, bone + 1);
        }
        snprintf(rig->names[rig->count], NAME_SIZE, "%s", name);
        rig->joints[rig->count] = (ulna_joint){rig->names[rig->count], parent, AT_REST};
        parent = rig->count++;
    }
}

static void check_scheme(const scheme *names) {
    built rig = {0};
    memset(&rig.expected, 0xFF, sizeof rig.expected);
    for (const char *branch = names->branches; *branch; branch += strspn(branch, "; ")) {
        const size_t length = strcspn(branch, ";");
        const bool is_paired = memchr(branch, '%', length);
        add_branch(&rig, branch, names->sides[0], is_paired ? "left_" : "");
        if (is_paired) {
            add_branch(&rig, branch, names->sides[1], "right_");
        }
        branch += length;
    }
    const ulna_humanoid found = ulna_humanoid_find(rig_create(rig.joints, rig.count));
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        const uint32_t joint = found.joints[bone];
        if (joint != rig.expected.joints[bone]) {
            fail_msg("%.40s: %s is %s", names->branches, ulna_bone_name(bone),
                     joint == ULNA_NONE ? "missing" : rig.names[joint]);
        }
    }
}

static void every_scheme_is_mapped(void **state) {
    for (uint32_t i = 0; i < COUNT_OF(schemes); i++) {
        check_scheme(&schemes[i]);
    }
}

static void other_names_are_no_bones(void **state) {
    char long_name[400];
    memset(long_name, 'a', sizeof long_name - 1);
    long_name[sizeof long_name - 1] = '\0';
    const char *const names[] = {"",       "L",        "Left",    "Armature.L",         "Lamp",
                                 "Finger", "\xFF\xFE", long_name, "999999999999999999", NULL};
    const ulna_humanoid found = ulna_humanoid_find(rig_named(names));
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        assert_int_equal(found.joints[bone], ULNA_NONE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_is_mapped),
        cmocka_unit_test(other_names_are_no_bones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
